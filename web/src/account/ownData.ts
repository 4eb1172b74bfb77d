import { download } from "../parts/download";
import { notify } from "../parts/notices";
import { privacy as words } from "../words/conduct";
import { privacy } from "./services";

/** Shows whose an account is without an access token, which a banned player cannot get. */
export interface Proof {
  refreshToken?: string;
  username?: string;
  password?: string;
}

export async function downloadOwnData(proof: Proof): Promise<void> {
  let [partToken, files] = ["", 0];
  do {
    const { file } = await privacy.exportMyData({ proof, partToken });
    if (file) download(file.fileName, new TextDecoder().decode(file.content), "application/json");
    partToken = file?.nextPartToken ?? "";
    files++;
  } while (partToken);
  notify(files > 1 ? words.inParts({ n: files }) : words.downloaded());
}
