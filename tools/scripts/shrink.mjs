// Saves bytes in the browser's build where an app's minifier cannot know that it may.

/** As esbuild prints one at the top level. */
const FUNCTION = /^(async )?function (\w+)(\([^]*?\)) \{\n([^]*?)^\}\n/gm;

/** A class's field with no value, which is undefined without being declared. */
const BARE_FIELD = /^ {2}(?!(?:return|break|continue);)\w+;\n/gm;

/** Turns the functions of a module that esbuild printed into arrows, where nothing depends on the difference. */
function withArrows(code) {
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

export const shrink = (code) => withArrows(code).replace(BARE_FIELD, '');
