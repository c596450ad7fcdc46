//! TLS configuration. A server signs its own certificate, and a client pins its key, as with SSH.

use std::sync::Arc;

use anyhow::Result;
use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use quinn::rustls::crypto::{CryptoProvider, ring, verify_tls13_signature};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::server::ParsedCertificate;
use quinn::rustls::{self, DigitallySignedStruct, SignatureScheme, version};

use super::transport::transport_config;
use crate::net::{IdentityKey, KeyFingerprint};

/// This is both the ALPN protocol and the server name. It never changes, so that any two versions get
/// far enough to report the mismatch.
pub const NAME: &str = "nightglass";

#[expect(
    deprecated,
    reason = "it lacks only post-quantum key exchange, whose provider takes far longer to build"
)]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

pub fn server_config(
    identity: &IdentityKey,
) -> Result<(quinn::ServerConfig, Option<KeyFingerprint>)> {
    let key = PrivatePkcs8KeyDer::from(identity.pkcs8());
    let pair = rcgen::KeyPair::from_pkcs8_der_and_sign_algo(&key, &rcgen::PKCS_ED25519)?;
    let certificate = rcgen::CertificateParams::new([NAME.to_owned()])?.self_signed(&pair)?;
    let mut tls = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&version::TLS13])?
        .with_no_client_auth()
        .with_single_cert(vec![certificate.der().clone()], key.into())?;
    tls.alpn_protocols = vec![NAME.into()];
    let mut config = quinn::ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
    config.transport_config(transport_config(1));
    Ok((config, fingerprint(certificate.der())))
}

pub fn client_config() -> Result<quinn::ClientConfig> {
    let provider = provider();
    let mut tls = rustls::ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&[&version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(SelfSignedCertVerifier(provider)))
        .with_no_client_auth();
    tls.alpn_protocols = vec![NAME.into()];
    let mut config = quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport_config(0));
    Ok(config)
}

fn fingerprint(certificate: &CertificateDer) -> Option<KeyFingerprint> {
    Some(KeyFingerprint::of(
        &ParsedCertificate::try_from(certificate).ok()?.subject_public_key_info(),
    ))
}

pub fn server_fingerprint(connection: &quinn::Connection) -> Option<KeyFingerprint> {
    let chain = connection.peer_identity()?.downcast::<Vec<CertificateDer>>().ok()?;
    fingerprint(chain.first()?)
}

/// Checks only that the server holds the key that it shows. `dial` decides whether that is the right one.
#[derive(Debug)]
struct SelfSignedCertVerifier(Arc<CryptoProvider>);

impl ServerCertVerifier for SelfSignedCertVerifier {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(
            message,
            certificate,
            signature,
            &self.0.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ED25519]
    }
}
