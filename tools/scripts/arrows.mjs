// Arrow functions minify to fewer bytes than declarations, but an app's minifier cannot know that one may stand in.

/** As esbuild prints one at the top level. */
const FUNCTION = /^(async )?function (\w+)(\([^]*?\)) \{\n([^]*?)^\}\n/gm;

/** Turns the functions of a module that esbuild printed into arrows, where nothing depends on the difference. */
export function withArrows(code) {
  /** The words of all before the present run of functions. None of these may need a function to be hoisted. */
  const earlier = new Set();
  let [runStart, runEnd] = [0, 0];
  return code.replace(FUNCTION, (declaration, async = '', name, parameters, body, at) => {
    if (/^(?!\/\/|$)/m.test(code.slice(runEnd, at))) {
      for (const [word] of code.slice(runStart, at).matchAll(/(?<![\w.])\w+|(?<=\.\.\.)\w+/g))
        earlier.add(word);
      runStart = at;
    }
    runEnd = at + declaration.length;
    if (earlier.has(name) || /\b(this|new\.target)\b|(?<!\.)\barguments\b/.test(parameters + body))
      return declaration;
    return `var ${name} = ${async}${parameters} => {\n${body}};\n`;
  });
}
