// The methods of Annex B that wrap a string in an HTML element.

#include <string_view>
#include <utility>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/string_receiver.h"

namespace tickvm::js {
namespace {

struct HtmlMethod {
  std::string_view name;
  std::string_view tag;
  // The one that takes the method's argument, if any.
  std::string_view attribute{};
};

constexpr HtmlMethod kHtmlMethods[] = {
    {"anchor", "a", "name"},
    {"big", "big"},
    {"blink", "blink"},
    {"bold", "b"},
    {"fixed", "tt"},
    {"fontcolor", "font", "color"},
    {"fontsize", "font", "size"},
    {"italics", "i"},
    {"link", "a", "href"},
    {"small", "small"},
    {"strike", "strike"},
    {"sub", "sub"},
    {"sup", "sup"},
};

// The callee's context is its index in kHtmlMethods.
Result<Value> WrapInHtmlElement(Isolate& vm, Arguments args) {
  const HtmlMethod& method = kHtmlMethods[args.callee()->context->AsInt32()];
  const Root content(vm, TRY(ReceiverToString(vm, args)));
  StringBuilder html;
  html.Append("<");
  html.Append(method.tag);
  if (!method.attribute.empty()) {
    const StringView value = TRY(ToString(vm, args[0]))->View();
    html.Append(" ");
    html.Append(method.attribute);
    html.Append("=\"");
    for (uint32_t i = 0; i < value.length; ++i) {
      if (value[i] == '"') {
        html.Append("&quot;");
      } else {
        html.AppendCodeUnit(value[i]);
      }
    }
    html.Append("\"");
  }
  html.Append(">");
  html.Append(*content);
  html.Append("</");
  html.Append(method.tag);
  html.Append(">");
  return html.Finish(vm);
}

}  // namespace

void InstallStringHtml(Isolate& vm) {
  Installer prototype(vm, Intrinsic::kStringPrototype, "String.prototype");
  for (int32_t i = 0; i < std::ssize(kHtmlMethods); ++i) {
    const HtmlMethod& method = kHtmlMethods[i];
    prototype.Method(method.name, method.attribute.empty() ? 0 : 1, WrapInHtmlElement)->context =
        Value::Int32(i);
  }
}

}  // namespace tickvm::js
