/** Like Vite, this moves to the next port if its own is taken. Its argument is the address to listen on. */
export const DEV_SERVER = `
let port = Number(process.env.PORT ?? 0);
const server = require("node:http").createServer((_, response) => response.end(String(process.pid)));
server.on("error", (error) => {
  if (error.code !== "EADDRINUSE") throw error;
  server.listen(++port, process.argv[2]);
});
server.listen(port, process.argv[2], () => console.log("Ready on", server.address().port));
`;
