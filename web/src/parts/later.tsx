// Code that the first screen does not need is fetched when it is first shown.

import type { ComponentChildren } from "preact";
import { useLoad } from "../api/hooks";
import { bulletin } from "../words/bulletin";
import { Empty, Spinner } from "./Loaded";
import { Update } from "./WayOn";

const forever = new Promise<never>(() => undefined);

/** Only a reload mends a failure: the browser remembers it, and after a release the file is gone. */
async function fetchCode<Module>(load: () => Promise<Module>): Promise<Module> {
  try {
    // A script that came on a second try has another address than the one that later code imports it by.
    if (import.meta.env.PROD && new URL(import.meta.url).search) throw new Error("the script would run twice");
    return await load();
  } catch (error) {
    const reloading = navigator.onLine && !dispatchEvent(new Event("taheet:script-missing", { cancelable: true }));
    if (reloading) return forever;
    throw error;
  }
}

interface Props<Module> {
  children(module: Module): ComponentChildren;
  /** What goes round the spinner, or round the word that the code did not come. */
  frame?(standIn: ComponentChildren): ComponentChildren;
}

/** Makes a component that hands the module to its child, once it has come. */
export function later<Module>(load: () => Promise<Module>) {
  let module: Module | undefined;
  return function Later({ children, frame = (standIn) => standIn }: Props<Module>) {
    const { error } = useLoad(async () => {
      module ??= await fetchCode(load);
    });
    if (module) return <>{children(module)}</>;
    const missing = (
      <Empty text={bulletin.partMissing()}>
        <Update />
      </Empty>
    );
    return <>{frame(error === undefined ? <Spinner /> : missing)}</>;
  };
}
