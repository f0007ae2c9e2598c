import { blake2s } from "@noble/hashes/blake2.js";
import { pbkdf2 } from "@noble/hashes/pbkdf2.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { sha3_256 } from "@noble/hashes/sha3.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { bytesOf, report, text } from "../support.mjs";

const bytes = bytesOf(text("lodash/lodash.js"));
const digests = [pbkdf2(sha256, "password", "salt", { c: 20000 })];
for (let i = 0; i < 14; i++) {
  for (const hash of [sha256, sha512, sha3_256, blake2s]) digests.push(hash(bytes.subarray(i)));
}
report(digests.map(bytesToHex).join());
