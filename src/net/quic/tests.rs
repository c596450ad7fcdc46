//! Real connections, on loopback.

use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::dial::dial_as;
use super::handshake::{ClientHello, VERSION};
use super::*;
use crate::content::{Content, ContentManifest};
use crate::net::thread::NetworkThread;
use crate::net::{
    ClientMessage, DisconnectReason, IdentityKey, IncomingPlayer, LinkError, LinkToServer,
    PlayerRequest, ServerMessage, codec,
};

fn listener(password: Option<&str>) -> QuicListener {
    let address = "127.0.0.1:0".parse().unwrap();
    let identity = IdentityKey::generate().unwrap();
    QuicListener::open(ListenConfig {
        address,
        identity,
        password: password.map(String::from),
        content: ContentManifest::default(),
    })
    .unwrap()
}

fn dial_config(listener: &QuicListener, password: Option<&str>) -> DialConfig {
    let address = listener.address.to_string();
    let identity = IdentityKey::from_name("caller").unwrap();
    DialConfig {
        address,
        known_key: None,
        identity,
        name: "Ash".into(),
        password: password.map(String::from),
        content: ContentManifest::default(),
        conditions: Default::default(),
    }
}

/// Polls until `attempt` succeeds. Only a hang reaches the time limit.
fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        assert!(started.elapsed().as_secs() < 30, "timed out");
        let outcome = attempt();
        std::thread::sleep(Duration::from_millis(2));
        if let Some(value) = outcome {
            return value;
        }
    }
}

fn refusal(mut link: LinkToServer) -> LinkError {
    eventually(|| link.receive().err())
}

fn arrival(listener: &QuicListener) -> IncomingPlayer {
    eventually(|| listener.arrivals().flatten().next())
}

#[test]
fn a_wrong_password_never_gets_in_and_guessing_is_slowed() {
    let listener = listener(Some("open sesame"));
    let refused =
        |password: Option<&str>| refusal(dial(dial_config(&listener, password)).unwrap().0);
    assert_eq!(refused(None), DisconnectReason::NoPassword.into());
    for guess in ["", "open", "Open sesame", "open sesame ", "open sesame\0"] {
        assert_eq!(refused(Some(guess)), DisconnectReason::WrongPassword.into());
    }
    assert!(listener.arrivals().all(|arrival| arrival.is_err()));
    let (_link, key) = dial(dial_config(&listener, Some("open sesame"))).unwrap();
    let player = arrival(&listener);
    assert_eq!(
        (player.id, key.get()),
        (IdentityKey::from_name("caller").unwrap().id(), Some(&listener.key))
    );
    assert!((0..200).any(|_| refused(Some("again")) == DisconnectReason::TooManyTries.into()));
}

#[test]
fn another_version_other_content_and_a_changed_key_are_each_named() {
    let other = listener(None);
    let listener = listener(None);
    let old = refusal(dial_as(dial_config(&listener, None), "Nightglass 0.0.1").unwrap().0);
    assert!(matches!(old, LinkError::VersionMismatch { theirs, .. } if theirs == VERSION));
    let logged = eventually(|| listener.arrivals().next()).err().unwrap();
    assert!(logged.contains("Nightglass 0.0.1") && logged.contains(VERSION), "{logged}");

    let modded =
        DialConfig { content: Content::shared().manifest.clone(), ..dial_config(&listener, None) };
    let why = refusal(dial(modded).unwrap().0).to_string();
    assert!(why.starts_with("the server lacks the item `aerial_cable` of the base game"), "{why}");
    let misled = DialConfig { known_key: Some(other.key), ..dial_config(&listener, None) };
    assert_eq!(
        refusal(dial(misled).unwrap().0),
        LinkError::KeyChanged { known: other.key, offered: listener.key }
    );
    assert!(listener.arrivals().all(|arrival| arrival.is_err()));
}

#[test]
fn an_oversized_frame_closes_that_connection_alone_and_a_closing_server_says_so() {
    let listener = listener(None);
    let [(mut honest, mut served), (mut rogue, _held)] =
        [(); 2].map(|()| (dial(dial_config(&listener, None)).unwrap().0, arrival(&listener)));
    rogue.send_raw(vec![0; 100_000]);
    assert_eq!(refusal(rogue), DisconnectReason::Oversized.into());
    let message = ClientMessage::Request(PlayerRequest::SwitchTeam);
    honest.send(&message);
    assert_eq!(eventually(|| served.link.receive().unwrap()), message);
    let flooder = dial(dial_config(&listener, None)).unwrap().0;
    let dismissed = arrival(&listener);
    dismissed.link.set_close_reason(DisconnectReason::Flooding.into());
    drop(dismissed);
    assert_eq!(refusal(flooder), DisconnectReason::Flooding.into());
    drop(listener);
    assert_eq!(refusal(honest), DisconnectReason::ShutDown.into());
}

#[test]
fn every_address_of_a_name_is_tried() {
    let listener = listener(None);
    let deaf = [(); 2].map(|()| std::net::UdpSocket::bind("127.0.0.1:0").unwrap());
    let mut servers: Vec<_> = deaf.iter().map(|socket| socket.local_addr().unwrap()).collect();
    servers.push(listener.address);
    let racing = connect::race(servers, tls::client_config().unwrap(), false);
    let outgoing = NetworkThread::runtime().unwrap().block_on(racing).unwrap();
    assert_eq!(outgoing.connection.remote_address(), listener.address);
}

#[test]
fn loss_and_latency_act_under_quic_which_sends_the_stream_again() {
    let listener = listener(None);
    let conditions = crate::net::LinkConditions { latency_ms: 100.0, jitter_ms: 0.0, loss: 0.3 };
    let mut link = dial(DialConfig { conditions, ..dial_config(&listener, None) }).unwrap().0;
    let mut served = arrival(&listener).link;
    let request = ClientMessage::Request(PlayerRequest::SwitchTeam);
    for _ in 0..200 {
        link.send(&ClientMessage::Commands(Vec::new(), Default::default()));
        link.send(&request);
        std::thread::sleep(Duration::from_millis(5));
    }
    let mut datagrams = 0;
    let mut requests = 0;
    eventually(|| {
        while let Some(message) = served.receive().unwrap() {
            if message == request {
                requests += 1;
            } else {
                datagrams += 1;
            }
        }
        (requests == 200).then_some(())
    });
    assert!((1..190).contains(&datagrams), "{datagrams}");
    // Only the client's socket knows of the latency, so the server's QUIC has measured it.
    eventually(|| {
        link.send(&ClientMessage::Commands(Vec::new(), Default::default()));
        served.send(&ServerMessage::Snapshot(Box::default()));
        (served.round_trip_ms() > 90).then_some(())
    });
}

proptest! {
    #![proptest_config(crate::base::seeded_cases(300))]

    #[test]
    fn a_damaged_or_replayed_hello_is_never_taken_for_another_player(at in 0..200usize, byte: u8, other_secret: [u8; 32]) {
        let identity = IdentityKey::from_name("caller").unwrap();
        let secret = [1; 32];
        let hello = ClientHello::new(&identity, "Ash", Some("word"), 7, &secret);
        prop_assert!(hello.verify(None, &other_secret).is_err());
        let mut bytes = codec::encode(&hello);
        let at = at % bytes.len();
        // The name and the content's digest come first, and prove nothing.
        let is_harmless = std::mem::replace(&mut bytes[at], byte) == byte || at < 5;
        let admitted = codec::decode::<ClientHello>(&bytes).and_then(|hello| hello.verify(Some("word"), &secret));
        prop_assert!(admitted.is_err() || (is_harmless && admitted == Ok(identity.id())));
    }
}
