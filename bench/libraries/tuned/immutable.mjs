import { fromJS, List, Map } from "immutable";
import { orders, report } from "../support.mjs";

let state = fromJS({ orders: orders(2000) });
let visits = Map();
for (let i = 0; i < 150000; i++) {
  const id = (i * 31) % 2000;
  state = state.updateIn(["orders", id, "items", 0, "price"], (price) => price + 1);
  visits = visits.update(`order ${id}`, List(), (turns) => turns.push(i));
}
const totals = state.get("orders")
  .groupBy((order) => order.get("customer"))
  .map((group) => group.flatMap((order) => order.get("items")).reduce((sum, item) => sum + item.get("price"), 0))
  .sort();
report(JSON.stringify([totals, visits.valueSeq().map((turns) => turns.last()).sort()]));
