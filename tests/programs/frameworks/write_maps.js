// Writes N.map with the npm package source-map, and prints how that package resolves places in each:
// "map line column source line column name", or "map line column -".
const fs = require('fs');
const { SourceMapGenerator, SourceMapConsumer } = require('source-map');

let state = 1;
const below = (bound) => (state = (state * 48271) % 2147483647) % bound;

async function main() {
    for (let map = 0; map < 40; map++) {
        const generator = new SourceMapGenerator({ file: 'out.c', sourceRoot: [undefined, 'src', '/lib/'][map % 3] });
        for (let count = below(150); count > 0; count--) {
            const mapping = { generated: { line: 1 + below(12), column: below(30) } };
            if (below(8)) {
                mapping.source = ['a.rules', 'deep/b.rules', 'prix é.rules'][below(3)];
                mapping.original = { line: 1 + below(100000), column: below(3000) };
                mapping.name = below(2) ? `name${below(40)}` : undefined;
            }
            generator.addMapping(mapping);
        }
        fs.writeFileSync(`${map}.map`, generator.toString());
        const consumer = await new SourceMapConsumer(generator.toString());
        const lines = [];
        for (let line = 1; line <= 13; line++) {
            for (let column = 0; column < 32; column++) {
                const at = consumer.originalPositionFor({ line, column });
                lines.push(`${map} ${line} ${column} ` +
                           (at.source ? `${at.source} ${at.line} ${at.column} ${at.name || '-'}` : '-'));
            }
        }
        console.log(lines.join('\n'));
    }
}

main();
