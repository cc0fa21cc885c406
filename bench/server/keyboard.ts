import { chromium } from "@playwright/test";
import { findChromium } from "@/e2e/support/chromium";
import { PASSWORD } from "@/test/support/client";
import { GATED, median, report } from "./measure";
import { withRig } from "./rig";

const PRESSES = 40;
const RUNS = 250;

/** In the page: the time from the next key to the frame after the selected row has changed. */
const TIME_NEXT_MOVE = `void (window.moved = new Promise((resolve) => {
  const selected = () => document.querySelector('[aria-label="Waiting"] [aria-current]')?.textContent;
  const before = selected();
  addEventListener("keydown", ({ timeStamp }) => {
    const check = () => selected() === before ? requestAnimationFrame(check) : setTimeout(() => resolve(performance.now() - timeStamp));
    requestAnimationFrame(check);
  }, { once: true, capture: true });
}))`;

export function keyboard(): Promise<void> {
  return withRig("sqlite", async ({ server, agent, admin }) => {
    for (let n = 0; n < 1000; n++) {
      const run = { task: `Prepare the releases of service ${n % RUNS}`, repo: "github.com/acme/shop", branch: "main" };
      await agent.ask({ ...GATED, title: `Release ${n}`, runId: `run-${n % RUNS}`, run });
    }
    const browser = await chromium.launch({ executablePath: findChromium() });
    try {
      const page = await browser.newPage({ baseURL: server.url });
      await page.request.post("/api/v1/sign-in", { data: { email: admin.email, password: PASSWORD } });
      await page.goto("/", { waitUntil: "load" });
      await page.getByRole("article", { name: "Decision" }).waitFor();
      await page.waitForTimeout(2000);
      const times: number[] = [];
      while (times.length < PRESSES) {
        await page.evaluate(TIME_NEXT_MOVE);
        await page.keyboard.press("j");
        times.push(await page.evaluate<number>("window.moved"));
        await page.waitForTimeout(150);
      }
      const figure = `median ${median(times).toFixed(0)} ms, slowest of ${PRESSES} ${Math.max(...times).toFixed(0)} ms`;
      report("Key to selection, 1,000 pending", figure, "100 ms", Math.max(...times) <= 100);
    } finally {
      await browser.close();
    }
  });
}
