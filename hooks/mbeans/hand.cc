#include "hooks/mbeans/hand.h"

#include <stdexcept>
#include <utility>

#include "hooks/jvm/agent_thread.h"

namespace jvm_exporter {

std::shared_ptr<Hand> Hand::Hire(Jni& jni) {
  auto hand = std::make_shared<Hand>();
  StartAgentThread(jni, "jvmexp-getters", [hand, jvmti = jni.jvmti()](JNIEnv* env) {
    Jni own(env, jvmti);
    hand->Work(own);
    hand->has_ended_ = true;
  });
  return hand;
}

void Hand::Work(Jni& jni) {
  std::optional<JavaReader> reader;
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return job_ || signals_[1] != 0; });
    if (signals_[1] != 0) break;
    lock.unlock();
    std::optional<std::string> error;
    try {
      job_(reader ? *reader : reader.emplace(jni, signals_.data()));
    } catch (const std::exception& thrown) {
      error = thrown.what();
    }
    lock.lock();
    error_ = std::move(error);
    job_ = nullptr;
    changed_.notify_all();
  }
  // The reader's end is a call into the JVM.
  lock.unlock();
}

void Hand::Begin(Job job) {
  const std::scoped_lock lock(mutex_);
  // A job that threw has left its last position behind.
  signals_[0] = -1;
  job_ = std::move(job);
  changed_.notify_all();
}

bool Hand::Await(std::chrono::milliseconds longest) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, longest, [this] { return !job_; })) return false;
  if (error_) throw std::runtime_error("reading MBeans threw " + *error_);
  return true;
}

void Hand::Dismiss() {
  const std::scoped_lock lock(mutex_);
  signals_[1] = 1;
  changed_.notify_all();
}

}  // namespace jvm_exporter
