// What Node's modules export, for those that this command lacks. An `import` needs the names.
"use strict";

module.exports = {
  child_process: `ChildProcess exec execFile execFileSync execSync fork spawn spawnSync`,
  cluster: `isWorker isMaster isPrimary Worker workers settings SCHED_NONE SCHED_RR schedulingPolicy
    setupPrimary
    setupMaster fork disconnect`,
  dgram: `createSocket Socket`,
  dns: `lookup lookupService Resolver getDefaultResultOrder setDefaultResultOrder setServers
    getServers resolve resolve4
    resolve6 resolveAny resolveCaa resolveCname resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv
    resolveTlsa resolveTxt reverse promises`,
  "dns/promises": `lookup lookupService Resolver getDefaultResultOrder setDefaultResultOrder setServers
    getServers resolve resolve4
    resolve6 resolveAny resolveCaa resolveCname resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv
    resolveTlsa resolveTxt reverse`,
  domain: `Domain createDomain create active`,
  http: `METHODS STATUS_CODES Agent ClientRequest IncomingMessage OutgoingMessage Server ServerResponse
    createServer
    validateHeaderName validateHeaderValue get request setMaxIdleHTTPParsers setGlobalProxyFromEnv maxHeaderSize
    globalAgent WebSocket CloseEvent MessageEvent`,
  http2: `connect constants createServer createSecureServer getDefaultSettings getPackedSettings
    getUnpackedSettings
    performServerHandshake sensitiveHeaders Http2ServerRequest Http2ServerResponse`,
  https: `Agent globalAgent Server createServer get request`,
  inspector: `open close url waitForDebugger console Session Network NetworkResources DOMStorage`,
  "inspector/promises": `open close url waitForDebugger console Session Network NetworkResources DOMStorage`,
  net: `BlockList SocketAddress BoundSocket connect createConnection createServer isIP isIPv4
    isIPv6 Server Socket
    Stream getDefaultAutoSelectFamily setDefaultAutoSelectFamily getDefaultAutoSelectFamilyAttemptTimeout
    setDefaultAutoSelectFamilyAttemptTimeout`,
  punycode: `version ucs2 decode encode toASCII toUnicode`,
  repl: `start writer REPLServer REPL_MODE_SLOPPY REPL_MODE_STRICT Recoverable isValidSyntax`,
  "stream/web": `ReadableStream ReadableStreamTee ReadableStreamDefaultReader ReadableStreamBYOBReader
    ReadableStreamBYOBRequest
    ReadableByteStreamController ReadableStreamDefaultController TransformStream TransformStreamDefaultController
    WritableStream WritableStreamDefaultWriter WritableStreamDefaultController ByteLengthQueuingStrategy
    CountQueuingStrategy TextEncoderStream TextDecoderStream CompressionStream DecompressionStream`,
  tls: `CLIENT_RENEG_LIMIT CLIENT_RENEG_WINDOW DEFAULT_CIPHERS DEFAULT_ECDH_CURVE DEFAULT_MIN_VERSION
    DEFAULT_MAX_VERSION getCiphers getCertificateCompressionAlgorithms rootCertificates getCACertificates
    setDefaultCACertificates convertALPNProtocols checkServerIdentity createSecureContext SecureContext TLSSocket
    Server createServer connect`,
  trace_events: `createTracing getEnabledCategories`,
  v8: `cachedDataVersionTag getHeapSnapshot getHeapSpaceStatistics getHeapCodeStatistics
    getCppHeapStatistics setFlagsFromString Serializer Deserializer DefaultSerializer DefaultDeserializer
    deserialize takeCoverage stopCoverage serialize promiseHooks queryObjects startupSnapshot
    setHeapSnapshotNearHeapLimit setHeapProfileNearHeapLimit GCProfiler isStringOneByteRepresentation
    startCpuProfile startHeapProfile`,
  wasi: `WASI`,
  "readline/promises": "Interface Readline createInterface",
  zlib: `constants crc32 deflate deflateSync deflateRaw deflateRawSync gzip gzipSync gunzip gunzipSync inflate inflateSync
    inflateRaw inflateRawSync unzip unzipSync brotliCompress brotliCompressSync brotliDecompress brotliDecompressSync
    createDeflate createDeflateRaw createGzip createGunzip createInflate createInflateRaw createUnzip
    createBrotliCompress createBrotliDecompress Deflate DeflateRaw Gzip Gunzip Inflate InflateRaw Unzip`,
  sea: `isSea getAsset getRawAsset getAssetAsBlob getAssetKeys`,
  sqlite: `DatabaseSync StatementSync Session constants backup`,
  test: `expectFailure skip todo only after afterEach before beforeEach describe getTestContext
    it run suite test mock
    snapshot assert`,
  "test/reporters": `dot junit spec tap lcov`,
};
