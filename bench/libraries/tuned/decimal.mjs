import BaseDecimal from "decimal.js";
import { report } from "../support.mjs";

const Decimal = BaseDecimal.clone({ precision: 300 });
let sum = new Decimal(0);
for (let i = 2; i < 30; i++) sum = sum.plus(new Decimal(i).sqrt().ln().div(i).exp());
report(sum.toString());
