import { type DescService, getOption } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { methods } from "../console/api/services";
import { csv } from "../console/parts/csv";
import { percents, wholeNumber } from "../console/parts/typed";
import { calls } from "../console/words/calls";
import { Access, access, policy, Role } from "../src/gen/taheet/api/v1/api_pb";

const generated = import.meta.glob<Record<string, DescService>>("../src/gen/**/*_pb.ts", { eager: true });
const operatorMethods = Object.values(generated)
  .flatMap((file) => Object.values(file))
  .flatMap((each) => (each.kind === "service" ? each.methods : []))
  .filter((method) => getOption(method, access) === Access.OPERATOR);

test("the console has a client for every operator's RPC, and words for each that the log can hold", () => {
  expect(new Set(methods.values())).toEqual(new Set(operatorMethods));
  const logged = operatorMethods.filter(
    (method) => getOption(method, policy).changes || getOption(method, policy).role > Role.VIEWER,
  );
  expect(logged.length).toBeGreaterThan(40);
  expect(logged.map(({ name }) => name).filter((name) => !(name in calls))).toEqual([]);
});

test.each(["=1+1", "+1", "-1", "@A1", " =1", "\t1", "\u200b=1", "＝1", "007", "1/2", "1e5", "١٢٣", "$5", "TRUE"])(
  "a spreadsheet is made to read %j as text",
  (text) => {
    expect(csv([[text]])).toBe(`\uFEFF"'${text}"\r\n`);
  },
);

test("a CSV keeps quotes, commas and Arabic, and leaves numbers and times bare", () => {
  expect(csv([['a "b", c', "\u2068ليلى\u2069", -5n, new Date(0), undefined]])).toBe(
    '\uFEFF"a ""b"", c","ليلى",-5,1970-01-01T00:00:00.000Z,\r\n',
  );
});

test("a whole number is read as people write it, and a fraction is never taken for one", () => {
  expect(["1200", " 1,200 ", "1\u00a0200", "١٬٢٠٠", "۱۲۰۰", "\u200f１２００"].map(wholeNumber)).toEqual(
    Array(6).fill(1200),
  );
  expect(["", "1.5", "1,5", "1.200", "-3", "1e3", "12 coins"].map(wholeNumber)).toEqual(Array(7).fill(undefined));
});

test("a prize's shares are read as people write them, and must make a whole", () => {
  expect(["50 30 20", "50%, 30%, 20%", "٥٠٪، ٣٠٪، ٢٠٪", "50/30/20"].map(percents)).toEqual(Array(4).fill([50, 30, 20]));
  expect(["", "50 30", "20 30 50", "50.5 49.5", "100 0", "100 more"].map(percents)).toEqual(Array(6).fill(undefined));
});
