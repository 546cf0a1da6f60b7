//! Passes one program's output on to another, and records it.

use std::io::{self, PipeWriter, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use crate::base::dialogue::{Dialogue, Speaker};

#[derive(Default)]
pub(super) struct Recorder {
    dialogue: Arc<Mutex<Dialogue>>,
    relays: Vec<JoinHandle<()>>,
}

impl Recorder {
    /// Returns a pipe whose bytes go on to `target`. `target` is closed once that pipe is.
    pub fn relay(&mut self, speaker: Speaker, mut target: PipeWriter) -> io::Result<PipeWriter> {
        let (mut source, writer) = io::pipe()?;
        let dialogue = self.dialogue.clone();
        let relay = std::thread::Builder::new().spawn(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(count @ 1..) = source.read(&mut buffer) {
                // Recording comes first, so that no reply can be recorded before its question.
                let mut recorded = dialogue.lock().unwrap_or_else(PoisonError::into_inner);
                recorded.add(speaker, &buffer[..count]);
                drop(recorded);
                if target.write_all(&buffer[..count]).is_err() {
                    return;
                }
            }
        })?;
        self.relays.push(relay);
        Ok(writer)
    }

    /// Both programs must have ended, and their pipes must be closed.
    pub fn finish(self) -> Dialogue {
        for relay in self.relays {
            let _ = relay.join();
        }
        let mut dialogue = self.dialogue.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut dialogue)
    }
}
