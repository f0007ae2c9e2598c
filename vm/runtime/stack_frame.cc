#include "vm/runtime/stack_frame.h"

#include <absl/strings/str_cat.h>

#include <string_view>

#include "vm/code/function_source.h"
#include "vm/runtime/coroutine_frame.h"

namespace tickvm::js {
namespace {

constexpr std::string_view kAnonymousFrame = "<anonymous>";

// "Array.map" for "Array.prototype.map".
void AppendFrameName(const SharedFunction& info, std::string& text) {
  constexpr std::string_view kPrototype = ".prototype";
  const std::string_view name = info.profile_name();
  const size_t at = info.IsNative() ? name.find(kPrototype) : std::string_view::npos;
  text += name.substr(0, at);
  if (at != std::string_view::npos) text += name.substr(at + kPrototype.size());
}

void AppendFramePlace(const StackFrame& frame, std::string& text) {
  const std::shared_ptr<const Script> script = frame.script();
  text += script == nullptr || script->url().empty() ? kAnonymousFrame : script->url();
  if (script == nullptr) return;
  const SourceLocation location = script->Locate(frame.SourceOffset());
  absl::StrAppend(&text, ":", location.line, ":", location.column);
}

}  // namespace

StackFrame StackFrame::At(const FixedArray* frames, size_t index) {
  const std::span<const Value> words = frames->values().subspan(index * kWords);
  return {words[0].As<JSFunction>(), words[1], static_cast<uint32_t>(words[2].AsInt32()),
          static_cast<Kind>(words[3].AsInt32())};
}

std::array<Value, StackFrame::kWords> StackFrame::Words() const {
  return {function, receiver, Value::Int32(static_cast<int32_t>(position)),
          Value::Int32(static_cast<int32_t>(kind))};
}

std::shared_ptr<const Script> StackFrame::script() const {
  return function->info->IsNative() ? nullptr : function->info->source->script();
}

uint32_t StackFrame::SourceOffset() const {
  return kind == Kind::kAwait ? SourceOffsetOfResumePoint(*function->info.get(), position)
                              : position;
}

void StackFrame::AppendText(std::string& text) const {
  if (kind != Kind::kCall) text += kind == Kind::kConstruct ? "new " : "async ";
  const size_t name_start = text.size();
  AppendFrameName(*function->info.get(), text);
  if (kind == Kind::kConstruct && text.size() == name_start) text += kAnonymousFrame;
  const bool is_named = text.size() != name_start;
  if (is_named) text += " (";
  AppendFramePlace(*this, text);
  if (is_named) text += ')';
}

}  // namespace tickvm::js
