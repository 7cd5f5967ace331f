// node perfetto.js ENGINE_FOLDER TRACE QUERY...: loads a trace into Perfetto's trace processor, as its
// web page does, and prints a line for each query. A query gives one string. Needs Node.js 26.
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");

const [folder, trace, ...queries] = process.argv.slice(2);

const varint = (n) => (n < 128 ? [n] : [(n % 128) | 128, ...varint(Math.floor(n / 128))]);
const field = (number, bytes) =>
  Buffer.concat([Buffer.from([...varint(number * 8 + 2), ...varint(bytes.length)]), bytes]);

// The fields with this number that are not numbers themselves.
function fields(bytes, wanted) {
  let at = 0;
  const read = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * read());
  const found = [];
  while (at < bytes.length) {
    const [tag, value] = [read(), read()];
    if (tag % 8 == 2) {
      if (tag >> 3 == wanted) found.push(bytes.subarray(at, at + value));
      at += value;
    }
  }
  return found;
}
const inside = (bytes, ...numbers) =>
  numbers.reduce((all, number) => all.flatMap((part) => fields(part, number)), [bytes]);

// The engine expects to be a web worker.
const worker = { console, setTimeout, performance, crypto, URL };
Object.assign(worker, { TextDecoder, Uint8Array, WorkerGlobalScope: {}, self: worker });
worker.location = { href: "file:///" };
worker.XMLHttpRequest = class {
  open(_, name) {
    this.response = fs.readFileSync(path.join(folder, name));
  }
  send() {}
};
vm.runInNewContext(fs.readFileSync(path.join(folder, "engine_bundle.js"), "utf8"), worker);

setTimeout(() => {
  let replies;
  const port = { postMessage: (reply) => replies.push(reply) };
  worker.onmessage({ data: port });
  // The numbers are those of Perfetto's trace_processor.proto.
  const ask = (method, body) => {
    replies = [];
    port.onmessage({ data: field(1, Buffer.concat([Buffer.from([2 * 8, method]), body])) });
    return Buffer.concat(replies);
  };
  const expectNone = (errors) => {
    if (errors.length != 0) throw new Error(errors.join());
  };
  const [bytes, step] = [fs.readFileSync(trace), 1 << 24];
  for (let at = 0; at < bytes.length; at += step) {
    expectNone(inside(ask(1, field(101, bytes.subarray(at, at + step))), 1, 201, 2));
  }
  ask(2, Buffer.alloc(0));
  for (const query of queries) {
    const reply = ask(3, field(103, field(1, Buffer.from(query))));
    expectNone(inside(reply, 1, 203, 2));
    console.log(inside(reply, 1, 203, 3, 5).join().replace(/\0$/, ""));
  }
});
