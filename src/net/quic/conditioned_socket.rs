//! A UDP socket that delays and drops packets, so that QUIC meets a bad network as it would a real one.

use std::io::{self, IoSliceMut};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, UdpPoller};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::base::Rng;
use crate::net::LinkConditions;

/// The system may hand over many packets as one, up to this many bytes.
const MAX_READ_BYTES: usize = 1 << 16;

type Datagram = (SocketAddr, Vec<u8>);

#[derive(Debug)]
pub struct ConditionedSocket {
    socket: Arc<dyn AsyncUdpSocket>,
    state: Mutex<ConditionedSocketState>,
}

#[derive(Debug)]
struct ConditionedSocketState {
    conditions: LinkConditions,
    rng: Rng,
    /// Incoming packets whose delay is over.
    arrived: UnboundedReceiver<Datagram>,
}

impl ConditionedSocket {
    /// The wrapper adds nothing until `set_conditions` is called. It reads `socket` for as long as the
    /// runtime lasts.
    pub fn wrap(socket: Arc<dyn AsyncUdpSocket>) -> io::Result<Arc<Self>> {
        let (sender, arrived) = unbounded_channel();
        // Clients in one process must not all lose the same packets.
        let rng = Rng::keyed(&[socket.local_addr()?.port().into()]);
        let state = Mutex::new(ConditionedSocketState {
            conditions: LinkConditions::default(),
            rng,
            arrived,
        });
        let wrapped = Arc::new(Self { socket, state });
        tokio::spawn(wrapped.clone().read_into(sender));
        Ok(wrapped)
    }

    pub fn set_conditions(&self, conditions: LinkConditions) {
        self.state().conditions = conditions;
    }

    fn state(&self) -> MutexGuard<'_, ConditionedSocketState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls `deliver` after the link's delay, unless the packet is lost.
    fn delay_or_drop(&self, deliver: impl FnOnce() + Send + 'static) {
        let ConditionedSocketState { conditions, rng, .. } = &mut *self.state();
        if rng.unit() < conditions.loss {
            return;
        }
        let delay = Duration::from_secs_f32(conditions.sample_delay_ms(rng) / 1000.0);
        tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            deliver();
        });
    }

    async fn read_into(self: Arc<Self>, arrived: UnboundedSender<Datagram>) -> io::Result<()> {
        let mut buffer = vec![0; MAX_READ_BYTES];
        let mut metas = [RecvMeta::default()];
        loop {
            std::future::poll_fn(|context| {
                self.socket.poll_recv(context, &mut [IoSliceMut::new(&mut buffer)], &mut metas)
            })
            .await?;
            let [RecvMeta { addr, len, stride, .. }] = metas;
            for packet in buffer[..len].chunks(stride.max(1)) {
                let arrived = arrived.clone();
                let datagram = (addr, packet.to_vec());
                self.delay_or_drop(move || drop(arrived.send(datagram)));
            }
        }
    }
}

impl AsyncUdpSocket for ConditionedSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        self.socket.clone().create_io_poller()
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        let Transmit { destination, ecn, contents, segment_size, src_ip } = *transmit;
        let socket = self.socket.clone();
        let contents = contents.to_vec();
        self.delay_or_drop(move || {
            let delayed = Transmit { destination, ecn, contents: &contents, segment_size, src_ip };
            // A socket with no room loses it, as a router would.
            socket.try_send(&delayed).ok();
        });
        Ok(())
    }

    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let Some((addr, packet)) = ready!(self.state().arrived.poll_recv(context)) else {
            return Poll::Ready(Err(io::ErrorKind::BrokenPipe.into()));
        };
        let len = packet.len().min(buffers[0].len());
        buffers[0][..len].copy_from_slice(&packet[..len]);
        metas[0] = RecvMeta { addr, len, stride: len, ..RecvMeta::default() };
        Poll::Ready(Ok(1))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}
