// Uses the page as a person would.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { drawn, find, open, prowl, scrub, write } from "./browser.js";

const HOSTILE = `</script><img src=x onerror="alert('x')">&amp;`;
const QUOTED = JSON.stringify(HOSTILE);

const isBlue = (red, green, blue) => blue > 140 && blue > red + 80 && blue > green + 35;
const isGreen = (red, green, blue) => green > red + 60 && green > blue + 60;
const isRed = (red, green, blue) => red > 220 && green < 110 && blue < 120;

const FLOOR = `
[[part]]
name = "Floor"
from = [-40, -1, -30]
to = [40, 0, 30]
`;

write(
  "walk.toml",
  `seconds = 8
${FLOOR}
[[part]]
name = "Hedge"
from = [-10, 0, -25]
to = [10, 8, -20]
colour = "#20c020"

[[npc]]
name = ${QUOTED}
at = [-30, 0, 10]
go_to = [30, 0, 10]
speed = 10

[[event]]
time = 3
remove = "Hedge"

[[expect]]
reaches = [0, 0, -10]
within = 5
`,
);
prowl("run", "walk.toml", "--replay", "walk.html");

test("scrubbing moves an NPC, and a click on it tells where it is", async (t) => {
  const page = await open(t, "walk.html");
  await page.getByLabel("Paths").uncheck();
  await scrub(page, 1);
  const early = await find(page, isBlue);
  await scrub(page, 4);
  const late = await find(page, isBlue);
  assert.ok(late.x > early.x + 50, JSON.stringify([early, late]));

  await page.mouse.click(late.x, late.y);
  await drawn(page);
  const x = Number((await page.textContent("#position")).match(/at (.*?),/)[1]);
  assert.ok(Math.abs(x - 10) < 2, `x is ${x}`);
  assert.equal(await page.textContent("#clock"), "0:04.0 / 0:08.0");
  assert.equal(await page.locator("#actor option:checked").textContent(), HOSTILE);
  assert.equal(await page.locator("img").count(), 0);
});

test("a followed NPC stays in one place in the picture", async (t) => {
  const page = await open(t, "walk.html");
  await page.getByLabel("Paths").uncheck();
  await page.selectOption("#actor", { index: 1 });
  await page.locator("#follow").check();
  await scrub(page, 1);
  const early = await find(page, isBlue);
  await scrub(page, 4);
  const late = await find(page, isBlue);
  assert.ok(Math.hypot(late.x - early.x, late.y - early.y) < 10, JSON.stringify([early, late]));
});

test("the replay of a Luau test shows its scripted NPC walking", async (t) => {
  const example = (name) => fileURLToPath(new URL(`../../../../examples/guard/${name}`, import.meta.url));
  prowl("test", example("gatehouse.rbxlx"), example("guard.test.luau"), "--replay", "scripted.html");
  const page = await open(t, "scripted.html");
  await page.getByLabel("Paths").uncheck();
  await page.selectOption("#actor", { index: 1 });
  await page.locator("#follow").check();
  await scrub(page, 1);
  const early = await page.textContent("#position");
  await scrub(page, 4);
  assert.notEqual(await page.textContent("#position"), early);
  assert.match(await page.textContent("#details"), /Patrol/);
  assert.ok((await find(page, isBlue)).count > 0);
});

test("a part is there until it is removed, unless it is cut away", async (t) => {
  const page = await open(t, "walk.html", "#t=2.8");
  const hedge = await find(page, isGreen);
  assert.ok(hedge.count > 500);
  await page.mouse.click(hedge.x, hedge.y);
  await drawn(page);
  assert.match(await page.textContent("#details"), /Hedge/);
  await scrub(page, 3.2);
  assert.equal((await find(page, isGreen)).count, 0);
  await scrub(page, 0);
  await page.locator("#cut").press("Home");
  assert.ok((await find(page, isGreen)).count < 50);
});

test("a failed expectation leads to its moment and its NPC, and playing goes on from there", async (t) => {
  const page = await open(t, "walk.html");
  await page.getByRole("button", { name: /Failed/ }).click();
  await drawn(page);
  assert.match(await page.textContent("#clock"), /^0:05\.0/);
  assert.equal(await page.inputValue("#actor"), "0");
  await page.selectOption("#speed", "4");
  await page.click("#play");
  await page.getByText("0:08.0 / 0:08.0").waitFor();
});

test("a guard's state, reason and blackboard are those of the moment", async (t) => {
  prowl("init", "manor");
  const story = prowl("run", "manor/scenario.toml", "--replay", "manor.html").stdout;
  const [, time, guard] = story.match(/([\d.]+) ?s +(\w+) +\w+ → Chase/);
  const page = await open(t, "manor.html");
  await page.selectOption("#actor", { label: guard });
  await scrub(page, 1);
  assert.match(await page.textContent("#state"), /Idle|Patrol/);
  await scrub(page, Number((Number(time) + 0.15).toFixed(2)));
  assert.equal(await page.textContent("#state"), "Chase");
  assert.match(await page.textContent("#reason"), /to Chase/);
  assert.match(await page.locator("#details dl").first().textContent(), /Intruder/);
});

test("a failed path marks and names the part at fault", async (t) => {
  write("barred.toml", `${FLOOR}\n[[part]]\nname = ${QUOTED}\nfrom = [-1, 0, -30]\nto = [1, 20, 30]\n`);
  prowl("path", "barred.toml", "--from", "-30,0,0", "--to", "30,0,0", "--view", "barred.html");
  const page = await open(t, "barred.html");
  assert.ok((await page.textContent("#notes")).includes(HOSTILE));
  assert.match(await page.textContent("#layers"), /Cannot be reached/);
  assert.ok((await find(page, isRed)).count > 200);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.isVisible("#timeline"), false);
});

test("ten thousand NPCs draw", async (t) => {
  write("field.toml", "[[part]]\nname = 'Field'\nfrom = [-400, -1, -400]\nto = [400, 0, 400]\n");
  prowl("run", "field.toml", "--npcs", "10000", "--seconds", "0.5", "--replay", "field.html");
  const page = await open(t, "field.html", "#t=0.4");
  assert.equal(await page.locator("#actor option").count(), 10001);
  assert.ok((await find(page, isBlue)).count > 2000);
});
