// The values that an MCP client gets from a server on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { LAST, RESULT } from "./provider.mjs";

async function asking(ask) {
  const text = (text) => ({ type: "text", text });
  const tools = new McpServer({ name: "weather", version: "1" });
  tools.registerTool("weather", {}, () => ({ content: [text(LAST.text)] }));
  tools.registerResource("weather", "weather://oslo", {}, ({ href }) => ({
    contents: [{ uri: href, text: LAST.text }],
  }));
  tools.registerPrompt("weather", {}, () => ({
    messages: [
      { role: "user", content: text(RESULT) },
      { role: "assistant", content: text(LAST.text) },
    ],
  }));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "1" });
  await tools.connect(transport);
  const server = createServer((request, response) => transport.handleRequest(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${server.address().port}`)),
  );
  try {
    return await ask(client);
  } finally {
    await client.close();
    server.close();
  }
}

export const mcp = () => ({
  last: {
    "tool result": () => asking((client) => client.callTool({ name: "weather" })),
    resource: () => asking((client) => client.readResource({ uri: "weather://oslo" })),
    prompt: () => asking((client) => client.getPrompt({ name: "weather" })),
  },
});
