#include "exporter/http/tls_context.h"

#include <sys/stat.h>

#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include "hooks/warn.h"

namespace jvm_exporter {

TlsContext::TlsContext(TlsConfig config) : config_(std::move(config)), stamp_(Stamp()), context_(Load()) {}

void TlsContext::Refresh(const std::function<void(void*)>& install) noexcept try {
  std::vector<long> stamp = Stamp();
  const bool changed = stamp != stamp_;
  if (!changed && (!retry_at_ || Clock::now() < *retry_at_)) return;
  stamp_ = std::move(stamp);
  try {
    Context renewed = Load();
    install(renewed.get());
    context_ = std::move(renewed);
    retry_at_.reset();
  } catch (const std::runtime_error& error) {
    if (changed) Warn(std::string(error.what()) + "; the previous certificate stays in use");
    retry_at_ = Clock::now() + std::chrono::seconds(10);
  }
} catch (const std::bad_alloc&) {
  retry_at_ = Clock::now();
}

std::vector<long> TlsContext::Stamp() const {
  std::vector<long> stamp;
  for (const std::filesystem::path* file : {&config_.cert_file, &config_.key_file, &config_.client_ca_file}) {
    struct stat status{};
    stat(file->c_str(), &status);
    stamp.insert(stamp.end(),
                 {static_cast<long>(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec});
  }
  return stamp;
}

TlsContext::Context TlsContext::Load() const {
  ssl_.clear_errors();
  Context context(ssl_.new_context(ssl_.server_method()), ssl_.free_context);
  const long version = config_.min_version == TlsVersion::kTls13 ? OpenSsl::kTls13 : OpenSsl::kTls12;
  // The list is for TLS 1.2: only forward secrecy with authenticated encryption, which is all that 1.3 has.
  if (!context || ssl_.control(context.get(), OpenSsl::kSetMinProtocolVersion, version, nullptr) != 1 ||
      ssl_.set_cipher_list(context.get(), "ECDHE+AESGCM:ECDHE+CHACHA20") != 1) {
    throw std::runtime_error("tls_server_config: OpenSSL cannot make a TLS server context");
  }
  // No sessions are resumed: they would take memory, and outlive a change of the client CA.
  ssl_.set_options(context.get(), OpenSsl::kOptionNoTicket | OpenSsl::kOptionNoRenegotiation);
  ssl_.set_num_tickets(context.get(), 0);
  ssl_.control(context.get(), OpenSsl::kSetSessionCacheMode, 0, nullptr);
  LoadIdentity(context.get());
  LoadClientAuth(context.get());
  return context;
}

void TlsContext::LoadIdentity(void* context) const {
  // For an encrypted key, OpenSSL would prompt on the application's terminal and wait.
  ssl_.set_password_callback(context, [](char*, int, int, void*) { return -1; });
  Require(ssl_.use_certificate_chain_file(context, config_.cert_file.c_str()) == 1, "cert_file", config_.cert_file,
          "a usable PEM certificate");
  Require(ssl_.use_key_file(context, config_.key_file.c_str(), OpenSsl::kPemFile) == 1 && ssl_.check_key(context) == 1,
          "key_file", config_.key_file, "the certificate's key, in PEM and unencrypted");
}

void TlsContext::LoadClientAuth(void* context) const {
  // A handshake with no certificate succeeds, for the sake of the health checks. Routes refuses everything else.
  switch (config_.client_auth_type) {
    case ClientAuth::kNoClientCert:
      return;
    case ClientAuth::kRequestClientCert:
    case ClientAuth::kRequireAnyClientCert:
      return ssl_.set_verify(context, OpenSsl::kVerifyPeer, [](int, void*) { return 1; });
    case ClientAuth::kVerifyClientCertIfGiven:
    case ClientAuth::kRequireAndVerifyClientCert:
      // The system's trust store is never loaded. As in Go, any certificate in the file is an anchor, root or not.
      Require(ssl_.load_verify_file(context, config_.client_ca_file.c_str()) == 1, "client_ca_file",
              config_.client_ca_file, "a list of PEM certificates");
      ssl_.set_client_ca_names(context, ssl_.load_client_ca_names(config_.client_ca_file.c_str()));
      ssl_.set_verify_flags(ssl_.verify_parameters(context), OpenSsl::kVerifyPartialChain);
      return ssl_.set_verify(context, OpenSsl::kVerifyPeer, nullptr);
  }
}

void TlsContext::Require(bool succeeded, const char* key, const std::filesystem::path& file, const char* wanted) const {
  if (succeeded) return;
  constexpr unsigned long kSystemError = 1UL << 31;
  const unsigned long error = ssl_.first_error();
  const char* reason = ssl_.error_reason(error);
  ssl_.clear_errors();
  const std::string subject = std::string("tls_server_config: ") + key + " " + file.string();
  if ((error & kSystemError) != 0) {
    throw std::system_error(static_cast<int>(error - kSystemError), std::generic_category(), subject);
  }
  throw std::runtime_error(subject + " is not " + wanted + " (" + (reason != nullptr ? reason : "no reason") + ")");
}

}  // namespace jvm_exporter
