use std::marker::PhantomData;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{ToClient, ToServer};

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("the other end has gone")]
    Closed,
    #[error("a message could not be read: {0}")]
    Malformed(#[from] postcard::Error),
}

/// Carries packets of bytes, in order and without loss.
trait Transport: Send {
    fn send(&mut self, packet: Vec<u8>) -> Result<(), LinkError>;
    /// Never waits.
    fn receive(&mut self) -> Result<Option<Vec<u8>>, LinkError>;
}

/// One end of a connection. Only bytes cross it, so neither side can share memory with the other.
pub struct Link<Out, In> {
    transport: Box<dyn Transport>,
    /// Since it was opened.
    pub sent_bytes: u64,
    pub received_bytes: u64,
    messages: PhantomData<fn(Out) -> In>,
}

impl<Out: Serialize, In: DeserializeOwned> Link<Out, In> {
    fn over(transport: impl Transport + 'static) -> Self {
        Self {
            transport: Box::new(transport),
            sent_bytes: 0,
            received_bytes: 0,
            messages: PhantomData,
        }
    }

    pub fn send(&mut self, message: &Out) -> Result<(), LinkError> {
        let packet = postcard::to_stdvec(message)?;
        self.sent_bytes += packet.len() as u64;
        self.transport.send(packet)
    }

    pub fn receive(&mut self) -> Result<Option<In>, LinkError> {
        let Some(packet) = self.transport.receive()? else { return Ok(None) };
        self.received_bytes += packet.len() as u64;
        Ok(Some(postcard::from_bytes(&packet)?))
    }
}

struct Loopback {
    outgoing: Sender<Vec<u8>>,
    incoming: Receiver<Vec<u8>>,
}

impl Transport for Loopback {
    fn send(&mut self, packet: Vec<u8>) -> Result<(), LinkError> {
        self.outgoing.send(packet).map_err(|_| LinkError::Closed)
    }

    fn receive(&mut self) -> Result<Option<Vec<u8>>, LinkError> {
        match self.incoming.try_recv() {
            Ok(packet) => Ok(Some(packet)),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(LinkError::Closed),
        }
    }
}

/// The client's and the server's end of a link within this process.
pub fn loopback() -> (Link<ToServer, ToClient>, Link<ToClient, ToServer>) {
    let (to_server, from_client) = channel();
    let (to_client, from_server) = channel();
    (
        Link::over(Loopback { outgoing: to_server, incoming: from_server }),
        Link::over(Loopback { outgoing: to_client, incoming: from_client }),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Command;

    #[test]
    fn a_message_arrives_whole_and_garbage_is_an_error() {
        let (mut client, mut server) = loopback();
        client.send(&ToServer::Command(Command::IDLE)).unwrap();
        client.transport.send(vec![0xff; 3]).unwrap();
        assert_eq!(server.receive().unwrap(), Some(ToServer::Command(Command::IDLE)));
        assert!(matches!(server.receive(), Err(LinkError::Malformed(_))));
        drop(client);
        assert!(matches!(server.receive(), Err(LinkError::Closed)));
    }
}
