#include "base/executor.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

namespace occam {
namespace {

constexpr double kWorkPerThread = 2e6;  // repays the cost of starting a thread
constexpr std::chrono::milliseconds kReportInterval{100};

struct Cancelled : std::exception {};

}  // namespace

Executor::Executor(int threads, Monitor monitor)
    : threads_(std::max(threads, 1)), monitor_(std::move(monitor)) {}

void Executor::run(std::ptrdiff_t tasks, double work, const Task& task) const {
  if (tasks_ > 0 || tasks <= 1) {
    for (std::ptrdiff_t index = 0; index < tasks; ++index) {
      if (index > 0) checkpoint();
      task(index);
    }
    return;
  }
  const double useful = std::clamp(work / kWorkPerThread, 1.0, static_cast<double>(threads_));
  run_outermost(tasks, std::min(tasks, static_cast<std::ptrdiff_t>(useful)), task);
}

void Executor::run_outermost(std::ptrdiff_t tasks, std::ptrdiff_t threads, const Task& task) const {
  tasks_ = tasks;
  done_ = 0;
  std::atomic<std::ptrdiff_t> next{0};
  std::mutex mutex;
  std::condition_variable worker_finished;
  std::size_t finished = 0;
  std::exception_ptr failure;

  const auto guarded = [&](const auto& action) {
    try {
      action();
    } catch (const Cancelled&) {
      // The thread that cancelled holds the cause.
    } catch (...) {
      const std::lock_guard<std::mutex> lock(mutex);
      if (!failure) failure = std::current_exception();
      cancelled_ = true;
    }
  };
  const auto take_tasks = [&] {
    for (std::ptrdiff_t index = next++; index < tasks; index = next++) {
      checkpoint();
      task(index);
      show_task_share(0);
      ++done_;
    }
  };

  std::vector<std::thread> workers;
  guarded([&] {
    for (std::ptrdiff_t i = 1; i < threads; ++i) {
      workers.emplace_back([&] {
        guarded(take_tasks);
        const std::lock_guard<std::mutex> lock(mutex);
        ++finished;
        worker_finished.notify_one();
      });
    }
    take_tasks();
    std::unique_lock<std::mutex> lock(mutex);
    const auto all_finished = [&] { return finished == workers.size(); };
    while (!worker_finished.wait_for(lock, kReportInterval, all_finished)) {
      lock.unlock();
      checkpoint();
      lock.lock();
    }
  });
  for (std::thread& worker : workers) worker.join();

  tasks_ = 0;
  cancelled_ = false;
  if (failure) std::rethrow_exception(failure);
}

void Executor::checkpoint() const {
  if (cancelled_) throw Cancelled();
  if (std::this_thread::get_id() != owner_) return;
  const Clock::time_point now = Clock::now();
  if (now - last_report_ < kReportInterval) return;
  last_report_ = now;
  monitor_(tasks_ > 0 ? (static_cast<double>(done_) + task_share_) / static_cast<double>(tasks_)
                      : 0.0);
}

}  // namespace occam
