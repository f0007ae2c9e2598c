import { applyPatches, enablePatches, produce, produceWithPatches } from "immer";
import { orders, report } from "../support.mjs";

enablePatches();
let state = { orders: orders(200), log: [], totals: { paid: 0 } };
for (let i = 0; i < 12000; i++) {
  const recipe = (draft) => {
    const order = draft.orders[(i * 7) % draft.orders.length];
    order.paid = !order.paid;
    for (const item of order.items) item.price += 0.25;
    draft.totals.paid += order.paid ? 1 : -1;
    if (draft.log.push({ id: order.id, turn: i }) > 10) draft.log.shift();
  };
  state = i % 10 === 0 ? applyPatches(state, produceWithPatches(state, recipe)[1]) : produce(state, recipe);
}
report(JSON.stringify(state));
