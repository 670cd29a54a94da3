import { expect, it } from "vitest";
import { shareRead } from "./share-reads";

it("shares a read only under the same key, and only while it is under way", async () => {
  let reads = 0;
  const read = async () => ++reads;

  expect(await Promise.all([shareRead("a", read), shareRead("a", read), shareRead("b", read)])).toEqual([1, 1, 2]);
  expect(await shareRead("a", read)).toBe(3);
});

it("does not keep a failure", async () => {
  await expect(shareRead("a", () => Promise.reject(new Error("Down")))).rejects.toThrow("Down");
  expect(await shareRead("a", async () => "up")).toBe("up");
});
