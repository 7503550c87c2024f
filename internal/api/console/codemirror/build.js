// Rebuilds ../assets/codemirror.js and its licence notice: npm ci && npm run build
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["index.js"], outfile: "../assets/codemirror.js",
  bundle: true, minify: true, format: "esm", target: "es2022", metafile: true,
  banner: { js: "// CodeMirror, built by ../codemirror/build.js. Its licences are in codemirror-licenses.txt." },
});

const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const notices = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`));
  return `${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, "utf8").trim()}\n`;
});
writeFileSync("../assets/codemirror-licenses.txt", notices.join(`\n${"-".repeat(80)}\n\n`));
