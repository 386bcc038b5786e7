// Runs independent tasks on threads that are joined before each call returns, so that a forked
// child process never inherits a thread pool.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <thread>

namespace occam {

class Executor {
 public:
  // Called about ten times a second, only on the thread that made the executor, with the share of
  // the current run's tasks that are done. It cancels the work by throwing.
  using Monitor = std::function<void(double share_done)>;
  using Task = std::function<void(std::ptrdiff_t index)>;

  Executor(int threads, Monitor monitor);
  // For work that is too brief to share or to stop.
  static Executor serial() {
    return {1, [](double) {}};
  }

  // Calls `task` for each index in [0, tasks) and rethrows the first exception. `work` is a rough
  // count of arithmetic operations; small jobs stay on this thread, as does a run inside a task.
  // Results must not depend on which thread takes which task.
  void run(std::ptrdiff_t tasks, double work, const Task& task) const;

  // Long tasks call this often. It throws once the work is cancelled.
  void checkpoint() const;
  // Where the tasks are few, each can say how far it has got.
  void show_task_share(double share) const {
    if (std::this_thread::get_id() == owner_) task_share_ = share;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void run_outermost(std::ptrdiff_t tasks, std::ptrdiff_t threads, const Task& task) const;

  int threads_;
  Monitor monitor_;
  std::thread::id owner_ = std::this_thread::get_id();
  mutable Clock::time_point last_report_ = Clock::now();
  mutable std::ptrdiff_t tasks_ = 0;  // in the outermost run; 0 between runs
  mutable double task_share_ = 0;
  mutable std::atomic<std::ptrdiff_t> done_{0};
  mutable std::atomic<bool> cancelled_{false};
};

}  // namespace occam
