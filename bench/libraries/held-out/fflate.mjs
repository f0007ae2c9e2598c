import * as fflate from "fflate/browser";
import { bytesOf, report, text } from "../support.mjs";

const bytes = bytesOf(text("handlebars/dist/handlebars.js"));
let packed, unpacked;
for (let i = 0; i < 20; i++) unpacked = fflate.inflateSync((packed = fflate.deflateSync(bytes)));
report(`${packed.join()} ${unpacked.length}`);
