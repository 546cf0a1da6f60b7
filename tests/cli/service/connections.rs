//! Clients that hold connections open and send nothing, or too little.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use rustix::process::{Resource, getrlimit, setrlimit};

use super::client::{Client, TOKEN};
use super::fixtures::{RIGHT, sleepy, workspace};
use super::processes::{Process, serve};
use crate::harness::{JUDGE, TIMEOUT, skip, wait_until};

fn connect(api: &Client) -> TcpStream {
    let stream = TcpStream::connect(api.url.strip_prefix("http://").unwrap()).unwrap();
    stream.set_read_timeout(Some(TIMEOUT)).unwrap();
    stream
}

fn is_closed(stream: &mut TcpStream) -> bool {
    stream.set_nonblocking(true).unwrap();
    match stream.read(&mut [0; 4096]) {
        Ok(length) => length == 0,
        Err(error) => error.kind() != ErrorKind::WouldBlock,
    }
}

#[test]
fn more_idle_connections_than_open_files_harm_no_submission() {
    needs!("gcc");
    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.maximum;
    if limit.maximum < Some(4096) || setrlimit(Resource::Nofile, limit).is_err() {
        skip("the limit on open files is below 4096");
        return;
    }
    let folder = workspace();
    let mut command = folder.program("sh");
    let script = "ulimit -n 1024; exec \"$0\" serve --json --listen 0 --jobs 2";
    command
        .args(["-c", script, JUDGE])
        .env("JUDGE_TOKEN", TOKEN);
    let mut server = Process::start(command);
    let api = server.client();
    let mut ids: Vec<_> = (0..6).map(|_| api.submit("double", &sleepy(300))).collect();

    let mut idle: Vec<_> = (0..1100).map(|_| connect(&api)).collect();
    let latecomer = Client::new(&api.url);
    latecomer.get("/healthz").is(200);
    ids.push(latecomer.submit("double", RIGHT));
    for id in ids {
        assert_eq!(latecomer.result(&id)["verdict"], "AC");
    }
    assert!(is_closed(&mut idle[0]), "the oldest has given way");
    let open = idle.iter_mut().map(is_closed).filter(|closed| !closed);
    assert!(open.count() <= 512);
    assert_eq!(server.log(), "");
}

#[test]
fn idle_and_slow_clients_are_closed_and_a_waiting_one_is_not() {
    needs!("gcc");
    let folder = workspace();
    let (_server, api) = serve(&folder, "--idle-timeout 1s");
    let id = api.submit("double", &sleepy(1500));
    let events = api.events(&id);

    let mut silent = connect(&api);
    let mut answered = connect(&api);
    answered
        .write_all(b"GET /healthz HTTP/1.1\r\n\r\n")
        .unwrap();
    let mut slow = connect(&api);
    slow.write_all(b"GET /healthz HTTP/1.1\r\nName: ").unwrap();
    wait_until("the slow client to be closed", || {
        std::thread::sleep(Duration::from_millis(100));
        slow.write_all(b"x").is_err()
    });
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
    let mut response = String::new();
    answered.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 200"), "{response}");

    let (name, record) = events.last().unwrap();
    assert_eq!((name.as_str(), &record["verdict"]), ("done", &"AC".into()));
}

#[test]
fn a_new_client_waits_while_every_connection_is_busy() {
    needs!("gcc");
    let folder = workspace();
    let (_server, api) = serve(&folder, "--max-connections 1");
    let id = api.submit("double", &sleepy(500));
    let events = api.events(&id);
    assert_eq!(Client::new(&api.url).show(&id)["status"], "done");
    assert_eq!(events.last().unwrap().0, "done");
}
