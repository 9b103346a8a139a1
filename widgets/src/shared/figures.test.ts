import { expect, test } from "vitest";
import { change, percent, scoreText } from "./figures";

test("a change has a true minus sign, and no sign when it rounds to nothing", () => {
  const told = [0.0123, -0.2, 0, -0.0001, 1234.5].map(change);
  expect(told).toEqual(["+0.012", "−0.200", "0.000", "0.000", "+1,230"]);
});

test("a share is never rounded to none or all", () => {
  const texts = [0, 0.00001, 0.034, 0.5, 0.996, 0.99999, 1].map(percent);
  expect(texts).toEqual(["0%", "<0.1%", "3.4%", "50%", "99.6%", ">99.9%", "100%"]);
});

test("scores line up, and a small one keeps its digits", () => {
  const told = [0.82, 1, 0, -0.25, 0.000421, 1234.5, null].map(scoreText);
  expect(told).toEqual(["0.820", "1.000", "0.000", "−0.250", "0.000421", "1,230", "–"]);
});
