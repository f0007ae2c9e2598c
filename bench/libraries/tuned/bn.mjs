import BN from "bn.js";
import { report } from "../support.mjs";

const modulus = BN.red(new BN(1).shln(1279).subn(1));
let value = new BN(3).toRed(modulus);
for (let i = 0; i < 8; i++) value = value.redPow(new BN(7).pow(new BN(450 + i)));
report(value.fromRed().toString(10));
