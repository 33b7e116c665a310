// A proxy on loopback. Whatever host it is asked for, it connects to the one server it was given.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { onTestFinished } from "vitest";

/** With a `refusal`, it answers every request with that status. */
export async function startProxy(targetUrl, refusal?) {
  const { port } = new URL(targetUrl);
  const [requests, sockets] = [[], []];
  const server = createServer((incoming, response) => {
    const { method, url, headers } = incoming;
    requests.push({ method, url, headers });
    if (refusal) return response.writeHead(refusal).end();
    const { pathname, search } = new URL(url);
    const onward = { host: "127.0.0.1", port, method, path: pathname + search, headers };
    incoming.pipe(
      request(onward, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))),
    );
  });
  server.on("connect", ({ method, url, headers }, client) => {
    requests.push({ method, url, headers });
    sockets.push(client.on("error", () => {}));
    if (refusal === "hang up") return client.end();
    if (refusal) return client.end(`HTTP/1.1 ${refusal} No\r\n\r\n`);
    const target = connect(port, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    sockets.push(target.on("error", () => {}));
    client.pipe(target).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.close().closeAllConnections();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(close);
  const address = `127.0.0.1:${server.address().port}`;
  return { address, url: `http://${address}`, requests, close };
}
