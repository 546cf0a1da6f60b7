//! Uploads each version of a problem to the broker once, as a bundle.

use std::collections::HashMap;
use std::fs::File;
use std::sync::{Arc, Mutex, Weak};

use super::broker::Broker;
use crate::base::error::{Doing, Error, Failure};
use crate::service::bundle::Bundle;
use crate::service::catalog::Loaded;
use crate::service::runtime::{blocking, lock};
use crate::service::version::ProblemVersion;

#[derive(Default)]
pub(super) struct Uploads {
    by_problem: Mutex<HashMap<String, Upload>>,
}

struct Upload {
    /// The version that was packed. Only its address is compared.
    version: Weak<Loaded<ProblemVersion>>,
    bundle: UploadedBundle,
}

#[derive(Clone)]
pub(super) struct UploadedBundle {
    pub hash: String,
    /// This tells the upload from an earlier one of the same bundle.
    pub upload_id: String,
}

struct ZippedBundle {
    hash: String,
    zip: File,
}

impl Uploads {
    /// Makes sure that the broker has this version of the problem `name`. The inner error means
    /// that the problem cannot be used. After the outer error, the caller should try again.
    pub async fn ensure(
        &self,
        broker: &Broker,
        name: &str,
        loaded: Arc<Loaded<ProblemVersion>>,
    ) -> Result<Result<UploadedBundle, Failure>, Error> {
        let version = Arc::downgrade(&loaded);
        if let Some(upload) = lock(&self.by_problem).get(name)
            && upload.version.ptr_eq(&version)
        {
            return Ok(Ok(upload.bundle.clone()));
        }
        let zipped = match blocking(move || zip_if_unchanged(&loaded)).await? {
            Ok(zipped) => zipped,
            Err(failure) => return Ok(Err(failure)),
        };
        let bundle = upload_if_missing(broker, name, zipped).await?;
        let upload = Upload {
            version,
            bundle: bundle.clone(),
        };
        lock(&self.by_problem).insert(name.to_owned(), upload);
        Ok(Ok(bundle))
    }

    /// Removes a damaged upload, so that the bundle is uploaded again when it is next needed. The
    /// id protects that new upload from further jobs that are returned because of the old one.
    pub async fn discard(&self, broker: &Broker, hash: &str, upload_id: &str) -> Result<(), Error> {
        let stored_id = broker.upload_id(hash).await?;
        if stored_id.as_deref() == Some(upload_id) {
            log::debug!("removing the bundle {hash} from the broker: a worker cannot use it");
            let store = broker.object_store().await?;
            let deleted = store.delete(hash).await;
            deleted.doing(|| format!("remove the object {hash}"))?;
        }
        lock(&self.by_problem).retain(|_, upload| upload.bundle.upload_id != upload_id);
        Ok(())
    }

    pub fn forget_all(&self) {
        lock(&self.by_problem).clear();
    }
}

fn zip_if_unchanged(
    loaded: &Loaded<ProblemVersion>,
) -> Result<Result<ZippedBundle, Failure>, Error> {
    let zipped = match &loaded.value {
        Ok(version) => zip(version).map_err(Failure::from),
        Err(failure) => Err(failure.clone()),
    };
    if !loaded.fingerprint.is_current() {
        return Err(Error::new(
            "a problem changed while it was being packed; packing it again",
        ));
    }
    Ok(zipped)
}

fn zip(version: &ProblemVersion) -> Result<ZippedBundle, Error> {
    let bundle = Bundle::of(version)?;
    let zip = bundle.write_zip().doing(|| "pack the problem")?;
    Ok(ZippedBundle {
        hash: bundle.hash,
        zip,
    })
}

async fn upload_if_missing(
    broker: &Broker,
    name: &str,
    zipped: ZippedBundle,
) -> Result<UploadedBundle, Error> {
    let ZippedBundle { hash, zip } = zipped;
    if let Some(upload_id) = broker.upload_id(&hash).await? {
        log::debug!("the broker already has the problem {name} as the bundle {hash}");
        return Ok(UploadedBundle { hash, upload_id });
    }
    log::debug!("uploading the problem {name} as the bundle {hash}: the broker does not have it");
    let upload_id = broker.upload(&hash, tokio::fs::File::from_std(zip)).await?;
    Ok(UploadedBundle { hash, upload_id })
}
