//! UDP sockets and QUIC endpoints that behave alike on every system.

use std::io::{self, IoSliceMut};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{
    AsyncUdpSocket, Endpoint, EndpointConfig, Runtime, ServerConfig, TokioRuntime, UdpPoller,
};
use socket2::{Domain, Protocol, SockRef, Socket, Type};
use tokio::io::ReadBuf;

/// Binds a UDP socket. Call this inside the runtime that will drive the socket.
pub fn bind(address: SocketAddr) -> io::Result<Arc<dyn AsyncUdpSocket>> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, Some(Protocol::UDP))?;
    if address.is_ipv6() && address.ip().is_unspecified() {
        // On Windows, `[::]` takes no IPv4 unless it is asked to.
        socket.set_only_v6(false)?;
    }
    socket.bind(&address.into())?;
    TokioRuntime.wrap_udp_socket(socket.try_clone()?.into()).or_else(|error| {
        tracing::debug!("using a plain socket, since quinn cannot set one up: {error}");
        PlainUdpSocket::wrap(socket)
    })
}

pub fn endpoint(
    socket: Arc<dyn AsyncUdpSocket>,
    server: Option<ServerConfig>,
) -> io::Result<Endpoint> {
    let runtime = Arc::new(TokioRuntime);
    Endpoint::new_with_abstract_socket(EndpointConfig::default(), server, socket, runtime)
}

/// A socket that sets no options. It works round quinn's own socket, which fails to open under Wine
/// because Wine lacks options such as ECN.
#[derive(Debug)]
struct PlainUdpSocket(tokio::net::UdpSocket);

impl PlainUdpSocket {
    fn wrap(socket: Socket) -> io::Result<Arc<dyn AsyncUdpSocket>> {
        socket.set_nonblocking(true)?;
        Ok(Arc::new(Self(tokio::net::UdpSocket::from_std(socket.into())?)))
    }
}

impl AsyncUdpSocket for PlainUdpSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(AlwaysWritablePoller)
    }

    /// A packet that cannot be sent counts as lost. An error would end every connection on the socket.
    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        SockRef::from(&self.0).send_to(transmit.contents, &transmit.destination.into()).ok();
        Ok(())
    }

    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        loop {
            let mut buffer = ReadBuf::new(&mut buffers[0]);
            // An error here is about one packet, such as an earlier one that found no listener.
            if let Ok(addr) = ready!(self.0.poll_recv_from(context, &mut buffer)) {
                let len = buffer.filled().len();
                metas[0] = RecvMeta { addr, len, stride: len, ..RecvMeta::default() };
                return Poll::Ready(Ok(1));
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

#[derive(Debug)]
struct AlwaysWritablePoller;

impl UdpPoller for AlwaysWritablePoller {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
