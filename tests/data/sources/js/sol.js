const { nextChoice } = require("./bits");
const lines = require("readline").createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const line = async () => (await lines.next()).value;

(async () => {
  for (let rows = Number(await line()) + 1; rows > 0; rows--) await line();
  while ((await line()) !== "-1 -1") {
    console.log(`COIN${nextChoice()}`);
    let more = (await line()) === "RAM" ? 3 : 1;
    console.log(`DICE${nextChoice()}`);
    while (more--) await line();
  }
  process.exit(0);
})();
