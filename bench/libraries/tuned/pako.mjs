import * as pako from "pako";
import { bytesOf, report, text } from "../support.mjs";

const bytes = bytesOf(text("lodash/lodash.js"));
let packed, unpacked;
for (let i = 0; i < 8; i++) unpacked = pako.inflate((packed = pako.deflate(bytes)));
report(`${packed.join()} ${unpacked.length}`);
