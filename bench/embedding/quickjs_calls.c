// The work of tickvm_calls.cc, through QuickJS's API.
#include <quickjs/quickjs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static JSValue Add(JSContext* context, JSValueConst receiver, int count, JSValueConst* arguments) {
  double a = 0, b = 0;
  JS_ToFloat64(context, &a, arguments[0]);
  JS_ToFloat64(context, &b, arguments[1]);
  return JS_NewFloat64(context, a + b);
}

int main(int argc, char** argv) {
  JSContext* context = JS_NewContext(JS_NewRuntime());
  JS_SetPropertyStr(context, JS_GetGlobalObject(context), "hostAdd",
                    JS_NewCFunction(context, Add, "hostAdd", 2));
  JSValue function = JS_Eval(context, argv[1], strlen(argv[1]), "", JS_EVAL_TYPE_GLOBAL);
  double sum = 0;
  for (int calls = atoi(argv[2]); calls > 0; --calls) {
    JSValue arguments[] = {JS_NewFloat64(context, sum), JS_NewInt32(context, 1)};
    JS_ToFloat64(context, &sum, JS_Call(context, function, JS_UNDEFINED, 2, arguments));
  }
  printf("%.0f\n", sum);
}
