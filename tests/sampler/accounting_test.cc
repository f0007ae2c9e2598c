// What the processing thread makes of ticks, with made-up ticks and clocks.

#include <random>

#include "gtest/gtest.h"
#include "profiler/processor/cpu_ledger.h"
#include "profiler/processor/lock_step_audit.h"

namespace tickvm {
namespace {

using namespace std::chrono_literals;
using signal_safe::TickKind;

CpuLedger::Share Settle(CpuLedger& ledger, TickKind kind, Nanoseconds cpu_time,
                        bool follows_drop = false) {
  signal_safe::TickHeader tick{};
  tick.cpu_time = cpu_time;
  tick.kind = kind;
  tick.period = kind == TickKind::kPeriodic ? 1ms : 4ms;
  tick.follows_drop = follows_drop;
  return ledger.Settle(tick);
}

TEST(CpuLedgerTest, ALateTickStandsForTheTimeBeforeIt) {
  CpuLedger ledger;
  EXPECT_EQ(Settle(ledger, TickKind::kPeriodic, 3ms).claimed, 3ms);
}

TEST(CpuLedgerTest, HoldsTimeBackForABlindSpotThatIsInUse) {
  CpuLedger ledger;
  EXPECT_EQ(Settle(ledger, TickKind::kBlindSpot, 1ms).claimed, 1ms);
  EXPECT_EQ(Settle(ledger, TickKind::kPeriodic, 4ms).claimed, 1ms);
  EXPECT_EQ(Settle(ledger, TickKind::kBlindSpot, 5ms).claimed, 3ms);
}

TEST(CpuLedgerTest, MeasuredHostTimeTakesNoneOfTheScripts) {
  CpuLedger ledger;
  signal_safe::TickHeader tick{};
  tick.source = SignalSource::kPosixThread;
  tick.kind = TickKind::kBlindSpot;
  tick.cpu_time = 3ms;
  tick.period = 1ms;
  EXPECT_EQ(ledger.Settle(tick).claimed, 1ms);
  tick.kind = TickKind::kPeriodic;
  tick.cpu_time = 4ms;
  EXPECT_EQ(ledger.Settle(tick).claimed, 3ms);
}

TEST(CpuLedgerTest, CountsALongSilenceAsMissed) {
  CpuLedger ledger;
  const CpuLedger::Share share = Settle(ledger, TickKind::kPeriodic, 500ms);
  EXPECT_EQ(share.claimed, 1ms);
  EXPECT_EQ(share.missed, 499ms);
}

TEST(CpuLedgerTest, ATickDoesNotStandForThoseThatDidNotFit) {
  CpuLedger ledger;
  EXPECT_EQ(Settle(ledger, TickKind::kPeriodic, 10ms, /*follows_drop=*/true).missed, 9ms);
}

TEST(CpuLedgerTest, WritesOffASilenceOnlyOnce) {
  CpuLedger ledger;
  EXPECT_EQ(ledger.WriteOffSilence(20ms, /*patience=*/30ms), 0ms);
  EXPECT_EQ(ledger.WriteOffSilence(500ms, /*patience=*/30ms), 500ms);
  EXPECT_EQ(Settle(ledger, TickKind::kPeriodic, 499ms).claimed, 0ms);
  EXPECT_EQ(Settle(ledger, TickKind::kPeriodic, 501ms).missed, 0ms);
}

constexpr Nanoseconds kKernelTick = 4ms;

// Of 100 audits, how many allow the CPU timer. `work` is given a time, and returns the function
// that runs then, or 0 if the thread sleeps.
template <typename Work>
int AuditsThatPass(Work work) {
  std::mt19937_64 random(1);
  int passed = 0;
  for (int i = 0; i < 100; ++i) {
    LockStepAudit audit(kKernelTick);
    for (size_t samples = 0; samples < LockStepAudit::kSamplesPerAudit;) {
      const Nanoseconds time(random() % 1'000'000'000);
      const uint64_t function = work(time);
      if (function == 0) continue;
      audit.AddPreciseSample(time, {100, function, 200 + random() % 3});
      ++samples;
    }
    passed += audit.allows_cpu_timer();
  }
  return passed;
}

TEST(LockStepAuditTest, AllowsTheCpuTimerForWorkThatIgnoresTheKernelsTick) {
  EXPECT_GE(AuditsThatPass([](Nanoseconds) { return 1; }), 95);
  EXPECT_GE(AuditsThatPass([](Nanoseconds time) { return time % 16'667us < 5ms ? 1 : 2; }), 95);
}

TEST(LockStepAuditTest, RefusesItForWorkThatKeepsStep) {
  EXPECT_EQ(AuditsThatPass([](Nanoseconds time) { return time % 4ms < 2ms ? 1 : 2; }), 0);
  EXPECT_EQ(AuditsThatPass([](Nanoseconds time) { return time % 1ms < 500us ? 1 : 2; }), 0);
  EXPECT_LE(AuditsThatPass([](Nanoseconds time) { return time % 2ms < 400us ? 1 : 2; }), 2);
}

TEST(LockStepAuditTest, RefusesItForAThreadThatWakesInStep) {
  EXPECT_EQ(AuditsThatPass([](Nanoseconds time) { return time % 10ms < 1ms ? 1 : 0; }), 0);
}

TEST(LockStepAuditTest, AVerdictRunsOut) {
  LockStepAudit audit(kKernelTick);
  for (size_t i = 0; i < LockStepAudit::kSamplesPerAudit; ++i)
    audit.AddPreciseSample(i * 10'137us, {1});
  size_t cheap_samples = 0;
  for (; audit.allows_cpu_timer(); audit.AddCheapSample()) ++cheap_samples;
  EXPECT_EQ(cheap_samples, LockStepAudit::kSamplesBetweenAudits);
}

}  // namespace
}  // namespace tickvm
