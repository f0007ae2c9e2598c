// The Date constructor and prototype.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>

#include "vm/builtins/calendar.h"
#include "vm/builtins/date.h"
#include "vm/builtins/date_text.h"
#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/builtins/time_zone.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

enum class DateZone : bool { kLocal, kUtc };

double TimeInZone(Isolate& vm, double utc, DateZone zone) {
  return zone == DateZone::kLocal ? ToLocalTime(vm, utc) : utc;
}

double CurrentTimeValue() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::floor<std::chrono::milliseconds>(now).count();
}

// Years 0 to 99 mean 1900 to 1999.
double ExpandTwoDigitYear(double year) {
  const double whole = std::trunc(year);
  return whole >= 0 && whole <= 99 ? 1900 + whole : year;
}

// Converts the first argument, and those of the next `count - 1` that were passed, into the fields
// from `first` on.
Result<void> ReadDateFields(Isolate& vm, Arguments args, DateFields& fields, size_t first,
                            size_t count) {
  const size_t given = std::clamp<size_t>(args.size(), 1, count);
  for (size_t i = 0; i < given; ++i) fields[first + i] = TRY(ToNumber(vm, args[i]));
  return {};
}

Result<double> TimeFromDateArguments(Isolate& vm, Arguments args) {
  DateFields fields;
  TRY(ReadDateFields(vm, args, fields, DateFields::kYear, DateFields::kCount));
  fields[DateFields::kYear] = ExpandTwoDigitYear(fields[DateFields::kYear]);
  return TimeFromFields(fields);
}

Result<double> TimeOfNewDate(Isolate& vm, Arguments args) {
  if (args.size() == 0) return CurrentTimeValue();
  if (args.size() > 1) return ToUtcTime(vm, TRY(TimeFromDateArguments(vm, args)));
  if (const auto* const date = args[0]->TryAs<JSDate>()) return date->time();
  const Root primitive(vm, TRY(ToPrimitive(vm, args[0], PrimitiveHint::kDefault)));
  if (primitive->IsString()) return ParseDate(vm, primitive->As<String>()->View());
  return ToNumber(vm, primitive);
}

Result<Value> DateConstructor(Isolate& vm, Arguments args) {
  if (args.new_target()->IsUndefined()) {
    return String::FromUtf8(vm, FormatDate(vm, CurrentTimeValue(), DateLayout::kDateAndTime));
  }
  const double time = TRY(TimeOfNewDate(vm, args));
  auto* const date = NewObject<JSDate>(
      vm, TRY(GetPrototypeFromConstructor(vm, args.new_target(), Intrinsic::kDatePrototype)));
  date->SetTime(time);
  return date;
}

Result<Value> DateNow(Isolate&, Arguments) { return Value::Number(CurrentTimeValue()); }

Result<Value> DateParse(Isolate& vm, Arguments args) {
  return Value::Number(ParseDate(vm, TRY(ToString(vm, args[0]))->View()));
}

Result<Value> DateUtc(Isolate& vm, Arguments args) {
  return Value::Number(TimeClip(TRY(TimeFromDateArguments(vm, args))));
}

Result<double> TimeOfReceiver(Isolate& vm, Arguments args) {
  return TRY(ReceiverAs<JSDate>(vm, args))->time();
}

Result<Value> DateGetTime(Isolate& vm, Arguments args) {
  return Value::Number(TRY(TimeOfReceiver(vm, args)));
}

Result<Value> DateSetTime(Isolate& vm, Arguments args) {
  const Handle<JSDate> date = TRY(ReceiverAs<JSDate>(vm, args));
  const double time = TRY(ToNumber(vm, args[0]));
  return date->SetTime(time);
}

template <DateFields::Index field, DateZone zone>
Result<Value> DateGetField(Isolate& vm, Arguments args) {
  const double time = TimeInZone(vm, TRY(TimeOfReceiver(vm, args)), zone);
  return Value::Number(std::isnan(time) ? time : FieldsFromTime(time)[field]);
}

template <DateZone zone>
Result<Value> DateGetDay(Isolate& vm, Arguments args) {
  const double time = TimeInZone(vm, TRY(TimeOfReceiver(vm, args)), zone);
  return Value::Number(std::isnan(time) ? time : WeekDayOf(time));
}

Result<Value> DateGetYear(Isolate& vm, Arguments args) {
  return Value::Number(TRY(DateGetField<DateFields::kYear, DateZone::kLocal>(vm, args)).AsNumber() -
                       1900);
}

Result<Value> DateGetTimezoneOffset(Isolate& vm, Arguments args) {
  const double time = TRY(TimeOfReceiver(vm, args));
  return Value::Number((time - ToLocalTime(vm, time)) / kMsPerMinute);
}

// A setter takes its own field and the smaller ones of the date, or of the time.
constexpr size_t DateSetterLength(DateFields::Index field) {
  return (field < DateFields::kHour ? DateFields::kHour : DateFields::kCount) - field;
}

enum class YearDigits : bool { kAll, kMayBeTwo };

Result<Value> SetDateFields(Isolate& vm, Arguments args, DateFields::Index first, DateZone zone,
                            YearDigits digits) {
  const Handle<JSDate> date = TRY(ReceiverAs<JSDate>(vm, args));
  double time = TimeInZone(vm, date->time(), zone);
  if (std::isnan(time) && first == DateFields::kYear) time = 0;
  DateFields fields = std::isnan(time) ? DateFields() : FieldsFromTime(time);
  const bool short_year = digits == YearDigits::kMayBeTwo;
  TRY(ReadDateFields(vm, args, fields, first, short_year ? 1 : DateSetterLength(first)));
  if (std::isnan(time)) return Value::Double(time);
  if (short_year) fields[first] = ExpandTwoDigitYear(fields[first]);
  time = TimeFromFields(fields);
  return date->SetTime(zone == DateZone::kLocal ? ToUtcTime(vm, time) : time);
}

template <DateFields::Index field, DateZone zone, YearDigits digits = YearDigits::kAll>
Result<Value> DateSetField(Isolate& vm, Arguments args) {
  return SetDateFields(vm, args, field, zone, digits);
}

template <DateLayout layout>
Result<Value> DateToText(Isolate& vm, Arguments args) {
  const double time = TRY(TimeOfReceiver(vm, args));
  if (layout == DateLayout::kIso && std::isnan(time)) {
    return ThrowRangeError(vm, "Invalid time value");
  }
  return String::FromUtf8(vm, FormatDate(vm, time, layout));
}

Result<Value> DateToJson(Isolate& vm, Arguments args) {
  const Root object(vm, TRY(ToObject(vm, *args.receiver())));
  const Value time = TRY(ToPrimitive(vm, object, PrimitiveHint::kNumber));
  if (time.IsNumber() && !std::isfinite(time.AsNumber())) return Value::Null();
  const Root to_iso_string(vm, TRY(Get(vm, object, Name<"toISOString">(vm))));
  return Call(vm, to_iso_string, *object);
}

Result<Value> DateToPrimitive(Isolate& vm, Arguments args) {
  const Handle<JSObject> object = TRY(ReceiverAs<JSObject>(vm, args));
  const std::string hint = args[0]->IsString() ? args[0]->As<String>()->ToUtf8() : "";
  if (hint == "number") return OrdinaryToPrimitive(vm, object, PrimitiveHint::kNumber);
  if (hint == "string" || hint == "default") {
    return OrdinaryToPrimitive(vm, object, PrimitiveHint::kString);
  }
  return ThrowTypeError(vm, "Invalid hint: ", Describe(vm, *args[0]));
}

template <DateFields::Index field>
void InstallDateField(Installer& prototype, const std::string& name) {
  using enum DateZone;
  prototype.Method("get" + name, 0, DateGetField<field, kLocal>);
  prototype.Method("getUTC" + name, 0, DateGetField<field, kUtc>);
  prototype.Method("set" + name, DateSetterLength(field), DateSetField<field, kLocal>);
  prototype.Method("setUTC" + name, DateSetterLength(field), DateSetField<field, kUtc>);
}

}  // namespace

void InstallDate(Isolate& vm) {
  Installer constructor = InstallConstructor(vm, "Date", DateFields::kCount, DateConstructor,
                                             Intrinsic::kDatePrototype);
  constructor.Method("now", 0, DateNow);
  constructor.Method("parse", 1, DateParse);
  constructor.Method("UTC", DateFields::kCount, DateUtc);

  Installer prototype(vm, Intrinsic::kDatePrototype, "Date.prototype");
  InstallDateField<DateFields::kYear>(prototype, "FullYear");
  InstallDateField<DateFields::kMonth>(prototype, "Month");
  InstallDateField<DateFields::kDay>(prototype, "Date");
  InstallDateField<DateFields::kHour>(prototype, "Hours");
  InstallDateField<DateFields::kMinute>(prototype, "Minutes");
  InstallDateField<DateFields::kSecond>(prototype, "Seconds");
  InstallDateField<DateFields::kMillisecond>(prototype, "Milliseconds");
  prototype.Method("getDay", 0, DateGetDay<DateZone::kLocal>);
  prototype.Method("getUTCDay", 0, DateGetDay<DateZone::kUtc>);
  prototype.Method("getTime", 0, DateGetTime);
  prototype.Method("setTime", 1, DateSetTime);
  prototype.Method("getTimezoneOffset", 0, DateGetTimezoneOffset);
  prototype.Method("getYear", 0, DateGetYear);
  prototype.Method("setYear", 1,
                   DateSetField<DateFields::kYear, DateZone::kLocal, YearDigits::kMayBeTwo>);
  prototype.Method("valueOf", 0, DateGetTime);

  prototype.Method("toString", 0, DateToText<DateLayout::kDateAndTime>);
  prototype.Method("toDateString", 0, DateToText<DateLayout::kDate>);
  prototype.Method("toTimeString", 0, DateToText<DateLayout::kTime>);
  prototype.Method("toISOString", 0, DateToText<DateLayout::kIso>);
  prototype.Property("toGMTString",
                     prototype.Method("toUTCString", 0, DateToText<DateLayout::kUtc>));
  prototype.Method("toJSON", 1, DateToJson);
  prototype.Property("@@toPrimitive", prototype.Function("@@toPrimitive", 1, DateToPrimitive),
                     kConfigurable);
}

}  // namespace tickvm::js
