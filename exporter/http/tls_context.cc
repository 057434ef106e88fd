#include "exporter/http/tls_context.h"

#include <sys/stat.h>

#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include "exporter/http/java_tls.h"
#include "exporter/http/open_ssl.h"
#include "hooks/source/warn.h"

namespace jvm_exporter {

TlsContext::TlsContext(TlsConfig config)
    : config_(std::move(config)), ssl_(std::make_unique<OpenSsl>()), stamp_(Stamp()), context_(Load()) {}

TlsContext::~TlsContext() = default;

std::shared_ptr<SSL_CTX> TlsContext::Get() noexcept {
  if (const std::unique_lock alone(refreshing_, std::try_to_lock); alone) {
    try {
      Refresh();
    } catch (const std::bad_alloc&) {
      retry_at_ = Clock::now();
    }
  }
  const std::scoped_lock lock(swapping_);
  return context_;
}

void TlsContext::Refresh() {
  std::vector<long> stamp = Stamp();
  const bool changed = stamp != stamp_;
  if (!changed && (!retry_at_ || Clock::now() < *retry_at_)) return;
  stamp_ = std::move(stamp);
  try {
    std::shared_ptr<SSL_CTX> renewed = Load();
    retry_at_.reset();
    const std::scoped_lock lock(swapping_);
    context_.swap(renewed);
  } catch (const std::runtime_error& error) {
    if (changed) Warn(std::string(error.what()) + "; the previous certificate stays in use");
    retry_at_ = Clock::now() + std::chrono::seconds(10);
  }
}

std::vector<long> TlsContext::Stamp() const {
  std::vector<long> stamp;
  for (const std::string* file : {&config_.cert_file, config_.key_store ? &config_.key_store->path : &config_.key_file,
                                  config_.trust_store ? &config_.trust_store->path : &config_.client_ca_file}) {
    struct stat status{};
    stat(file->c_str(), &status);
    stamp.insert(stamp.end(),
                 {static_cast<long>(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec});
  }
  return stamp;
}

std::shared_ptr<SSL_CTX> TlsContext::Load() const {
  ssl_->ERR_clear_error();
  std::shared_ptr<SSL_CTX> context(ssl_->SSL_CTX_new(ssl_->TLS_server_method()), ssl_->SSL_CTX_free);
  const auto number = [](TlsVersion version) {
    return version == TlsVersion::kTls13 ? TLS1_3_VERSION : TLS1_2_VERSION;
  };
  // The list is for TLS 1.2: only forward secrecy with authenticated encryption, which is all that 1.3 has.
  if (!context || ssl_->SSL_CTX_set_min_proto_version(context.get(), number(config_.min_version)) != 1 ||
      ssl_->SSL_CTX_set_max_proto_version(context.get(), number(config_.max_version)) != 1 ||
      ssl_->SSL_CTX_set_cipher_list(context.get(), "ECDHE+AESGCM:ECDHE+CHACHA20") != 1) {
    throw std::runtime_error("OpenSSL cannot make a TLS server context");
  }
  if (!config_.cipher_suites.empty()) UseCipherSuites(*ssl_, context.get(), config_);
  // No sessions are resumed: they would take memory, and outlive a change of the client CA.
  ssl_->SSL_CTX_set_options(context.get(), SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  ssl_->SSL_CTX_set_num_tickets(context.get(), 0);
  ssl_->SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  LoadIdentity(context.get());
  LoadClientAuth(context.get());
  return context;
}

void TlsContext::LoadIdentity(SSL_CTX* context) const {
  if (config_.key_store) return UseKeyStore(*ssl_, context, *config_.key_store, config_.alias);
  // For an encrypted key, OpenSSL would prompt on the application's terminal and wait.
  ssl_->SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
  Require(ssl_->SSL_CTX_use_certificate_chain_file(context, config_.cert_file.c_str()) == 1, "cert_file",
          config_.cert_file, "a usable PEM certificate");
  Require(ssl_->SSL_CTX_use_PrivateKey_file(context, config_.key_file.c_str(), SSL_FILETYPE_PEM) == 1 &&
              ssl_->SSL_CTX_check_private_key(context) == 1,
          "key_file", config_.key_file, "the certificate's key, in PEM and unencrypted");
}

void TlsContext::LoadClientAuth(SSL_CTX* context) const {
  // A handshake with no certificate succeeds, for the sake of the health checks. Routes refuses everything else.
  switch (config_.client_auth_type) {
    case ClientAuth::kNoClientCert:
      return;
    case ClientAuth::kRequestClientCert:
    case ClientAuth::kRequireAnyClientCert:
      return ssl_->SSL_CTX_set_verify(context, SSL_VERIFY_PEER, [](int, X509_STORE_CTX*) { return 1; });
    case ClientAuth::kVerifyClientCertIfGiven:
    case ClientAuth::kRequireAndVerifyClientCert:
      // The system's trust store is never loaded. As in Go, any certificate in the file is an anchor, root or not.
      LoadAnchors(context);
      ssl_->X509_VERIFY_PARAM_set_flags(ssl_->SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
      return ssl_->SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  }
}

void TlsContext::LoadAnchors(SSL_CTX* context) const {
  if (config_.trust_store) return TrustKeyStore(*ssl_, context, *config_.trust_store);
  Require(ssl_->SSL_CTX_load_verify_file(context, config_.client_ca_file.c_str()) == 1, "client_ca_file",
          config_.client_ca_file, "a list of PEM certificates");
  ssl_->SSL_CTX_set_client_CA_list(context, ssl_->SSL_load_client_CA_file(config_.client_ca_file.c_str()));
}

void TlsContext::Require(bool succeeded, const char* key, const std::string& file, const char* wanted) const {
  if (succeeded) return;
  const unsigned long error = ssl_->ERR_peek_error();
  const std::string reason = ssl_->TakeReason();
  const std::string subject = std::string("tls_server_config: ") + key + " " + file;
  if (ERR_SYSTEM_ERROR(error)) {
    throw std::system_error(ERR_GET_REASON(error), std::generic_category(), subject);
  }
  throw std::runtime_error(subject + " is not " + wanted + " (" + reason + ")");
}

}  // namespace jvm_exporter
