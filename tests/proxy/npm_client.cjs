// Calls the npm client's method for each line of JSON on standard input, and prints the result.
const { createInterface } = require("node:readline");
const { MemoryClient } = require("mem0ai");

const [host, apiKey] = process.argv.slice(2);
const client = new MemoryClient({ apiKey, host });

(async () => {
  for await (const line of createInterface({ input: process.stdin })) {
    const [method, ...args] = JSON.parse(line);
    console.log(JSON.stringify(await client[method](...args)));
  }
})();
