import { encode } from "uqr";
import { expect, onTestFinished, test } from "vitest";
import { ownRelay, startWithRelay } from "../relay/rig.ts";
import { button, card, composer, faultyNetwork, pick, send, sharedBrowser, timeline } from "../support/browser.ts";
import { pairDevice } from "../support/devices.ts";
import { startPushService } from "../support/push-service.ts";
import { MACHINE, standInTailscale } from "../support/tailscale.ts";
import { until } from "../support/until.ts";
import { ownWorld, sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

/** Holds the link's code up to the camera. */
async function scan(page, link) {
  await page.evaluate(
    (squares) => {
      navigator.mediaDevices.getUserMedia = async () => {
        const canvas = Object.assign(document.createElement("canvas"), { width: 480, height: 480 });
        const context = canvas.getContext("2d");
        window.camera = canvas.captureStream();
        // A canvas gives a frame only when it is drawn on.
        setInterval(() => {
          for (const [y, row] of squares.entries()) {
            for (const [x, dark] of row.entries()) {
              context.fillStyle = dark ? "black" : "white";
              context.fillRect(x * 8, y * 8, 8, 8);
            }
          }
        }, 100);
        return window.camera;
      };
    },
    encode(link, { border: 6 }).data,
  );
  await button(page, "Scan a code").click();
}

test("a device shows only what its role allows, follows a change of role, and is thrown out when revoked", async () => {
  const chat = await world.newChat({ mode: "plan", prompt: "plan" });
  const owner = await browser.paired(world);
  await owner.getByRole("link", { name: "Settings" }).click();
  await owner.getByRole("combobox", { name: "Role" }).selectOption("watch");
  await button(owner, "Show a code").click();
  const link = new URL(await owner.getByText("#pair=").textContent());
  link.pathname = `/chat/${chat.id}`;
  const phone = await browser.blank({ phone: true });
  await phone.goto(link.href);
  await card(phone).getByText("Watch role, so it can't answer").waitFor();
  expect(
    await card(phone)
      .getByRole("button", { name: /Approve/ })
      .count(),
  ).toBe(0);
  expect(await composer(phone).count()).toBe(0);

  await owner.getByText(/^Watch · Online/).waitFor();
  await owner
    .getByRole("button", { name: /^Edit / })
    .last()
    .click();
  const dialog = owner.getByRole("dialog");
  await dialog.getByRole("textbox", { name: "Name" }).fill("Pocket");
  await dialog.getByRole("combobox", { name: "Role" }).selectOption("approve");
  await button(dialog, "Save").click();
  await phone.getByRole("button", { name: /^Continue in/ }).click();
  expect(await phone.getByRole("menuitemradio", { name: /^Accept edits.*Needs the Full role/ }).isDisabled()).toBe(
    true,
  );
  await phone.getByRole("menuitemradio", { name: /^Ask for approval/ }).click();
  await button(phone, "Approve plan").click();
  await chat.until(({ mode }) => mode === "ask");

  await button(owner, "Revoke Pocket").click();
  await button(owner, "Revoke").click();
  await phone.getByText("was revoked").waitFor();
  expect(await phone.evaluate(() => JSON.stringify(localStorage))).not.toContain(chat.id);
});

test("revoked by its only host, a device keeps in view what was typed, and sends it nowhere", async () => {
  const chat = await world.newChat({ mode: "plan", prompt: "propose A confidential step" });
  const network = faultyNetwork();
  const page = await browser.paired(world, { chat, prepare: network.prepare });
  await button(card(page), "Review").click();
  await page.getByRole("dialog").getByText("A confidential step").click();
  await page.getByRole("dialog").getByRole("textbox", { name: "Comment", exact: true }).fill("a remark");
  await button(page.getByRole("dialog"), "Close").click();
  network.toHost = false;
  await send(page, "say stranded");
  await composer(page).fill("half a thought");
  const stored = () => page.evaluate(() => document.title + JSON.stringify(localStorage));
  expect(await stored()).toMatch(/quote[^,]*confidential/);

  for (const { id } of await world.client.call("device/list", {}))
    await world.client.call("device/revoke", { device: id });
  network.mend();
  const kept = page.getByRole("region", { name: "Not sent" }).getByRole("listitem");
  const texts = async () => (await kept.allTextContents()).sort();
  await expect.poll(texts).toEqual(["a remark", "half a thought", "say stranded"]);
  await expect.poll(stored).not.toMatch(new RegExp(`confidential|${chat.id}|${chat.cwd}`));
  await page.reload();
  await button(kept.filter({ hasText: "a remark" }), "Discard").click();

  await chat.deny();
  await chat.idle();
  await page.getByRole("textbox", { name: "Pairing link" }).fill((await world.client.call("host/pair", {})).link);
  await button(page, "Pair").click();
  // The outbox is in order, so a stranded message would have come first.
  await send(page, "say afresh");
  await timeline(page).getByText("afresh", { exact: true }).waitFor();
  expect(world.modelCalls("stranded")).toEqual([]);
  await page.getByRole("link", { name: "Home" }).click();
  await expect.poll(texts).toEqual(["half a thought", "say stranded"]);
});

test("on iOS a link is explained before it is spent, and the installed app pairs by scanning it", async () => {
  const { link } = await world.client.call("host/pair", {});
  const safari = await browser.blank({ phone: true });
  await safari.addInitScript(() => Object.defineProperty(navigator, "userAgent", { value: "iPhone Safari" }));
  await safari.goto(link);
  await safari.getByText("Add Reins to your Home Screen first").waitFor();

  const app = await browser.blank({ phone: true });
  await app.goto(world.host.url);
  await scan(app, link);
  await app.getByRole("link", { name: "Settings" }).or(composer(app)).waitFor();
  await expect.poll(() => app.evaluate(() => window.camera.active)).toBe(false);

  await button(safari, "Pair this browser instead").click();
  await safari.getByText("already used").waitFor();
});

test("a push becomes a notification that opens its request, and goes once that is answered, from either of two hosts", async () => {
  const service = await startPushService();
  onTestFinished(service.close);
  await world.client.call("config/set", { key: "pushService", value: service.url });
  let inbox = undefined as ReturnType<typeof service.subscribe>;
  const page = await browser.paired(world, {
    installed: true,
    async prepare(page) {
      await page.context().grantPermissions(["notifications"]);
      // Chromium's own would register with Google.
      await page.exposeFunction("subscribe", (key) => {
        inbox = service.subscribe({ publicKey: Buffer.from(key).toString("base64url") });
        return inbox.target;
      });
      await page.addInitScript(() => {
        PushManager.prototype.getSubscription = async () => window.subscription;
        PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
          const { endpoint, keys } = await window.subscribe([...applicationServerKey]);
          window.subscription = { endpoint, toJSON: () => ({ keys }), unsubscribe: async () => true };
          return window.subscription;
        };
        // Chromium loses track of a notification if they are listed just as it appears, so the two take turns.
        const { getNotifications } = ServiceWorkerRegistration.prototype;
        ServiceWorkerRegistration.prototype.getNotifications = function () {
          window.hasListed = true;
          return navigator.locks.request("notifications", () => getNotifications.call(this));
        };
      });
    },
  });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const worker = await until(() => page.context().serviceWorkers()[0]);
  const deliver = (message) =>
    worker.evaluate(
      (data) =>
        navigator.locks.request(
          "notifications",
          () =>
            new Promise((waitUntil) => dispatchEvent(Object.assign(new PushEvent("push", { data }), { waitUntil }))),
        ),
      JSON.stringify(message),
    );
  const shown = () => worker.evaluate(async () => (await registration.getNotifications()).map(({ body }) => body));
  const tap = (chat) =>
    worker.evaluate(async (tag) => {
      // Only a real tap may move the focus.
      WindowClient.prototype.focus = async () => {};
      const [notification] = await registration.getNotifications({ tag });
      dispatchEvent(new NotificationEvent("notificationclick", { notification }));
    }, chat.id);
  const subscribers = async (host = world) =>
    (await host.client.call("device/list", {})).filter(({ push }) => push).length;

  await page.getByRole("link", { name: "Settings" }).click();
  await button(page, "Turn on").click();
  await until(() => subscribers());
  await button(page, "Test").click();
  await expect.poll(() => inbox.messages).toMatchObject([{ kind: "test" }]);

  const chat = await world.newChat({ prompt: "par read ../a || read ../b" });
  const message = (await inbox.about(chat, 2))[1];
  // A page that has not heard of the requests yet would take the notification for a stale one.
  await page.getByRole("link", { name: /^par read.*waiting/ }).waitFor();
  await deliver(message);
  await expect.poll(shown).toEqual([expect.stringContaining("2 requests")]);
  await tap(chat);
  await page.getByText("Request 2 of 2").waitFor();

  await deliver(message);
  await expect.poll(shown).toHaveLength(1);
  await chat.allow();
  await chat.allow();
  await chat.idle();
  await expect.poll(shown).toEqual([]);

  // Its end was on screen, so the next news is of the turn after the tab was hidden.
  await chat.until(({ unread }) => !unread);
  await page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  // One connection carries both, so the host that has changed the mode has heard that the tab is hidden.
  await pick(page, "Mode", "Accept edits");
  await chat.send("say unseen");
  const later = (await inbox.about(chat, 4)).slice(2);
  expect(later).toMatchObject([{ kind: "settled" }, { body: "Done: unseen" }]);
  await deliver(message);
  await expect.poll(shown).toHaveLength(1);
  await deliver(later[0]);
  await expect.poll(shown).toEqual(["Allowed by Shell"]);

  const laptop = await ownWorld({ host: false });
  await startWithRelay(laptop, (await ownRelay()).url);
  await laptop.client.call("config/set", { key: "pushService", value: service.url });
  await page.getByRole("link", { name: "Settings" }).click();
  await button(page, "Scan or paste").click();
  await scan(page, (await laptop.client.call("host/pair", {})).link);
  await until(() => subscribers(laptop));
  await page.evaluate(() => (window.hasListed = false));
  const afar = await laptop.newChat({ prompt: "run touch afar" });
  const [fromAfar] = await inbox.about(afar, 1);
  await deliver(fromAfar);
  await expect.poll(shown).toHaveLength(2);
  await tap(afar);
  await card(page).getByText("touch afar", { exact: true }).waitFor();
  await deliver(fromAfar);
  await expect.poll(shown).toHaveLength(2);
  expect(await page.evaluate(() => window.hasListed)).toBe(false);
  await laptop.client.call("device/revoke", { device: (await laptop.client.call("device/list", {}))[0].id });
  await expect.poll(shown).toEqual(["Allowed by Shell"]);

  // The forgotten host knows the old key, so the other must move to a new subscription.
  const old = inbox;
  await page.getByRole("link", { name: "Settings" }).click();
  await page
    .getByRole("button", { name: /^Forget / })
    .last()
    .click();
  await button(page, "Forget").click();
  await page.waitForFunction((endpoint) => !localStorage.getItem("reins.push").includes(endpoint), old.target.endpoint);
  await button(page, "Test").click();
  await expect.poll(() => inbox.messages).toMatchObject([{ kind: "test" }]);
  await button(page, "Turn off").click();
  await expect.poll(() => subscribers()).toBe(0);
});

test("Connect a phone sets up Tailscale or a relay, names what is in the way, and ends at a code", async () => {
  const tailscale = standInTailscale({ https: false });
  const own = await ownWorld({ env: tailscale.env });
  const page = await browser.paired(own);
  await page.getByRole("link", { name: "Settings" }).click();
  await button(page, "Connect a phone").click();
  const dialog = page.getByRole("dialog");
  await button(dialog, "Set up").click();
  await dialog.getByRole("link", { name: "login.tailscale.com/f/serve" }).waitFor();
  tailscale.set({ https: true });
  await button(dialog, "Try again").click();
  await dialog.getByText(`https://${MACHINE}/#pair=`).waitFor();
  await button(dialog, "Turn off").click();
  await button(dialog, "Turn off for all devices").click();
  await button(dialog, "Set up").waitFor();
  expect(await dialog.getByRole("img", { name: "Pairing code" }).count()).toBe(0);

  const relay = await ownRelay({ token: "secret" });
  await button(dialog, "Show how").click();
  await dialog.getByRole("textbox", { name: "Relay address" }).fill(relay.url);
  await button(dialog, "Connect").click();
  await dialog.getByText("The token is missing or wrong").waitFor();
  await dialog.getByLabel("Token").fill("secret");
  await button(dialog, "Connect").click();
  await pairDevice(own, { link: await dialog.getByText(`${relay.url}/#pair=`).textContent() });
  await dialog.getByText("The code was used").waitFor();

  await page.close();
  await own.stopAndStartHost();
  await until(
    () => own.client.call("reach/status", {}),
    (reach) => reach.url === relay.url && reach.relay.connected,
  );
});
