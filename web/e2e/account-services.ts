import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const START_MS = 120_000;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Starts what accounts relies on outside the system, and gives the settings that point `taheet up` at it. */
export async function startOutsideServices(): Promise<{ settings: Record<string, string>; stop(): Promise<void> }> {
  const port = await freePort();
  const issuer = `http://127.0.0.1:${port}`;
  const provider = spawn("../.venv/bin/python", ["../tests/accounts/provider.py", "--port", String(port)], {
    stdio: "ignore",
  });
  const exited = once(provider, "exit");
  const stop = async () => {
    provider.kill("SIGTERM");
    await exited;
  };
  const giveUpAt = Date.now() + START_MS;
  while (!(await fetch(`${issuer}/.well-known/openid-configuration`).catch(() => undefined))?.ok) {
    if (provider.exitCode !== null || Date.now() > giveUpAt) {
      await stop();
      throw new Error("the OpenID provider did not start");
    }
    await sleep(200);
  }
  const providers = [{ id: "local", name: "Local", issuer, client_id: "taheet", client_secret: "x" }];
  const listed = JSON.stringify(providers);
  return { settings: { TAHEET_OIDC_PROVIDERS: listed, TAHEET_OPERATOR_OIDC_PROVIDERS: listed }, stop };
}
