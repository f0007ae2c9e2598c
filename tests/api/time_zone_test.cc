#include <absl/strings/str_cat.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <ctime>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "tests/api/fixture.h"

namespace tickvm {
namespace {

constexpr time_t kDay = 24 * 60 * 60;
constexpr time_t kYear = 365 * kDay;

// The zones and the links to them.
std::vector<std::string> SystemZoneNames() {
  std::vector<std::string> names;
  std::ifstream list("/usr/share/zoneinfo/tzdata.zi");
  for (std::string line; std::getline(list, line);) {
    std::string kind, first, second;
    std::istringstream(line) >> kind >> first >> second;
    if (kind == "Z" || kind == "L") names.push_back(kind == "Z" ? first : second);
  }
  return names;
}

time_t OffsetInCLibrary(time_t time) {
  std::tm fields{};
  return localtime_r(&time, &fields)->tm_gmtoff;
}

// The first second in (before, after] whose offset differs from that of `before`.
time_t FindChange(time_t before, time_t after) {
  const time_t offset = OffsetInCLibrary(before);
  while (after - before > 1) {
    const time_t middle = before + (after - before) / 2;
    (OffsetInCLibrary(middle) == offset ? before : after) = middle;
  }
  return after;
}

class TimeZoneTest : public VmTest {
 protected:
  TimeZoneTest() {
    if (const char* const zone = std::getenv("TZ")) original_ = zone;
  }
  ~TimeZoneTest() override {
    original_ ? setenv("TZ", original_->c_str(), 1) : unsetenv("TZ");
    tzset();
  }

  void UseZone(const std::string& zone) {
    setenv("TZ", zone.c_str(), 1);
    tzset();
    vm_->ReloadTimeZone();
  }

  // Local times are in seconds, counted as if they were UTC.
  time_t Convert(const Value& function, time_t time) {
    return static_cast<time_t>(*vm_->Call(function, {static_cast<double>(time)})->AsNumber());
  }

  void ExpectChangeAt(time_t change) {
    const time_t before = OffsetInCLibrary(change - 1);
    const time_t after = OffsetInCLibrary(change);
    ASSERT_EQ(Convert(to_local_, change - 1), change - 1 + before);
    ASSERT_EQ(Convert(to_local_, change), change + after);
    // Up to the later of the two wall times, skipped or repeated, the old offset counts.
    const time_t settled = change + std::max(before, after);
    ASSERT_EQ(Convert(to_utc_, settled - 1), settled - 1 - before) << change;
    ASSERT_EQ(Convert(to_utc_, settled), settled - after) << change;
  }

  void ExpectAgreementWithCLibrary(const std::string& zone) {
    SCOPED_TRACE(zone);
    UseZone(zone);
    constexpr time_t kStep = 120 * kDay;
    for (time_t time = -90 * kYear; time < 75 * kYear; time += kStep) {
      if (OffsetInCLibrary(time) == OffsetInCLibrary(time + kStep)) continue;
      ASSERT_NO_FATAL_FAILURE(ExpectChangeAt(FindChange(time, time + kStep)));
    }
    for (const time_t year : {-200'000, -300, 0, 55, 130, 500, 200'000}) {
      for (const time_t time : {year * kYear, year * kYear + kYear / 2}) {
        ASSERT_EQ(Convert(to_local_, time), time + OffsetInCLibrary(time)) << time;
      }
    }
  }

 private:
  std::optional<std::string> original_;
  const Value to_local_ = Run(R"(seconds => {
    const d = new Date(seconds * 1000);
    return Date.UTC(d.getFullYear(), d.getMonth(), d.getDate(),
                    d.getHours(), d.getMinutes(), d.getSeconds()) / 1000;
  })");
  const Value to_utc_ = Run("seconds => new Date(1970, 0, 1, 0, 0, seconds) / 1000");
};

TEST_F(TimeZoneTest, EveryZoneOfTheSystemAgreesWithTheCLibrary) {
  const std::vector<std::string> zones = SystemZoneNames();
  ASSERT_GT(zones.size(), 400U) << "the package tzdata is needed";
  for (const std::string& zone : zones) ExpectAgreementWithCLibrary(zone);
}

TEST_F(TimeZoneTest, EveryFormOfTheVariableAgreesWithTheCLibrary) {
  for (const char* const zone :
       {"", ":Africa/Cairo", "/usr/share/zoneinfo/Asia/Almaty", ":/etc/localtime", "JST-9", "GMT+3",
        "<+0545>-5:45", "CET-1CEST,M3.5.0,M10.5.0/3", "No/Such_Zone", "/no/such/file"}) {
    ExpectAgreementWithCLibrary(zone);
  }
}

TEST_F(TimeZoneTest, NamesTheZoneThatHoldsAtTheTime) {
  const auto time_text = [this](const char* zone, const char* date) {
    UseZone(zone);
    return Text(absl::StrCat("new Date('", date, "T12:00Z').toTimeString()"));
  };
  EXPECT_EQ(time_text("America/Chihuahua", "2025-07-01"), "06:00:00 GMT-0600 (GMT-06:00)");
  EXPECT_EQ(time_text("America/Mexico_City", "2025-07-01"),
            "06:00:00 GMT-0600 (Central Standard Time)");
  EXPECT_EQ(time_text("Europe/Dublin", "2025-07-01"), "13:00:00 GMT+0100 (Irish Standard Time)");
  EXPECT_EQ(time_text("Europe/Dublin", "2025-01-01"), "12:00:00 GMT+0000 (Greenwich Mean Time)");
  EXPECT_EQ(time_text("UTC", "2025-01-01"), "12:00:00 GMT+0000 (Coordinated Universal Time)");
  EXPECT_EQ(time_text("JST-9", "2025-01-01"), "21:00:00 GMT+0900 (GMT+09:00)");
}

}  // namespace
}  // namespace tickvm
