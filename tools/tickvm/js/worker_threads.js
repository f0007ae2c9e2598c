// node:worker_threads, as the main thread of a process that has no other sees it.
"use strict";

const { MessageChannel, MessagePort, receiveMessageOnPort } = require("internal/web/messaging");

module.exports = require("internal/define").defineAbsent({
  MessageChannel, MessagePort, receiveMessageOnPort, isMainThread: true, threadId: 0, parentPort: null, workerData: null,
}, "node:worker_threads", "Worker BroadcastChannel SHARE_ENV getEnvironmentData setEnvironmentData markAsUntransferable");
