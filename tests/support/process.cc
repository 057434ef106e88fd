#include "tests/support/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "tests/support/wait.h"

namespace jvm_exporter::test {

Process::Process(const Strings& command, const Strings& environment) {
  Strings words = {"env"};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  // A socket, not a pipe, so that writing to a child that has died raises no signal.
  std::array<int, 2> input{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  const int out = open((files_ / "stdout").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  const int err = open((files_ / "stderr").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // A shell leaves these ignored in a background job, and a JVM then does not handle them.
    for (const int inherited : {SIGINT, SIGQUIT, SIGPIPE}) signal(inherited, SIG_DFL);
    dup2(input[0], STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    close_range(STDERR_FILENO + 1, ~0U, 0);
    execvp(arguments[0], arguments.data());
    _exit(127);
  }
  for (const int childs : {input[0], out, err}) close(childs);
  input_ = input[1];
}

Process::~Process() {
  CloseInput();
  if (status_) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::Write(std::string_view input) const { send(input_, input.data(), input.size(), MSG_NOSIGNAL); }

void Process::CloseInput() {
  if (input_ >= 0) close(input_);
  input_ = -1;
}

void Process::Signal(int signal) const {
  if (!status_) kill(pid_, signal);
}

bool Process::Running() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

int Process::Wait() {
  WaitUntil("the process to end", [&] { return !Running(); });
  return *status_;
}

Finished RunCommand(const Strings& command, std::string_view input, const Strings& environment) {
  Process process(command, environment);
  process.Write(input);
  process.CloseInput();
  const int status = process.Wait();
  return {status, process.Stdout(), process.Stderr()};
}

}  // namespace jvm_exporter::test
