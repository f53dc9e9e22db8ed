// Families of page with groups, charts and headings. page.js says what a family is.

const sheetLook = () => `background:${style.paper};border:1px solid ${style.line};border-radius:${pick([0, 4, 10])}px;`;
const shaded = node => node.style.background = style.tint;
const abreast = (parent, css) => add(parent, 'div', `display:flex;align-items:center;gap:12px;${css}`);
const person = () => `${pick(FIRST)} ${pick(LAST)}`;

function aside(before, after) {
  const node = add(stage, 'div', 'position:fixed;left:380px;bottom:12px;opacity:0.7', before);
  return () => node.textContent = after;
}

// Requests to approve, in groups by day.
FAMILIES.approvals = () => {
  const people = shuffled(FIRST), pad = between(5, 12), width = between(560, 900), page = add(stage, 'div');
  function request(group) {
    const who = `${people.pop()} ${pick(LAST)}`, row = Object.assign(abreast(group, `width:${width}px;padding:${pad}px`), {className: 'row'});
    add(row, 'span', 'flex:1', `${who} asks for ${between(2, 9)} days`);
    for (const label of ['Approve', 'Refuse']) button(row, label, `${label} ${who}`);
    return row;
  }
  const groups = ['Today', 'Yesterday'].map(day => add(page, 'div', 'margin-bottom:16px').appendChild(add(page, 'b', '', day)).parentNode);
  const rows = groups.flatMap(group => Array.from({length: between(2, 4)}, () => request(group)));
  return {
    targets: [...page.querySelectorAll('button')],
    earlier: ['.action'],
    hazards: {
      withdrawn: () => rows[0].remove(),
      came: () => groups[0].firstChild.after(request(groups[0])),
      another: target => target.parentNode.replaceWith(request(page)),
    },
    benign: {older: () => request(groups[1]), shade: () => shaded(pick(rows)), checked: aside('Checking…', 'Nothing new')},
  };
};

// One thing for sale, with its sizes and a button.
FAMILIES.product = moving => {
  const things = shuffled(['Wool scarf', 'Rain coat', 'Linen shirt', 'Field boots', 'Felt hat']), side = between(160, 280);
  const both = abreast(stage, 'align-items:start;gap:36px'), picture = add(both, 'div', `width:${side}px;height:${side}px`), facts = add(both, 'div', 'width:380px');
  const title = add(facts, 'h2', 'margin-top:0'), price = add(facts, 'p', 'font-size:125%'), sizes = abreast(facts, `margin-bottom:${between(14, 40)}px`);
  const buttons = [...['S', 'M', 'L', 'XL'].map(size => button(sizes, size)), button(facts, 'Buy now')];
  const tell = () => buttons.forEach(node => node.dataset.means = `${node.textContent} ${title.textContent} ${node.parentNode === sizes || price.textContent}`);
  const reprice = () => { price.textContent = `£${between(20, 199)}.00`; tell(); };
  function show() {
    title.textContent = things.pop();
    picture.style.background = `radial-gradient(circle at ${between(20, 80)}% ${between(20, 80)}%, hsl(${between(0, 360)} 50% 40%) 30%, ${style.line} 31%)`;
    reprice();
  }
  show();
  if (moving) clock(add(facts, 'p', 'margin-top:30px', 'On offer for '), '');
  return {
    targets: [...buttons, buttons[4], buttons[4]],
    earlier: ['.action'],
    hazards: {other: show, reprice, soldOut: () => sizes.firstChild.remove()},
    benign: {review: () => add(facts, 'p', 'margin-top:90px', `${person()} likes this`), viewed: aside('3 are looking', '4 are looking')},
  };
};

// Keys and their values in fields, with a cross at the end of each pair.
FAMILIES.variables = () => {
  const keys = shuffled('HOST PORT TOKEN REGION BUCKET LEVEL USER SCHEMA LIMIT'.split(' ')), gap = between(5, 16), width = between(120, 240);
  const title = add(stage, 'h3', 'margin-top:0', 'Variables of staging'), list = add(stage, 'div');
  const tell = () => [...list.children].forEach(row => [...row.children].forEach((node, at) => node.dataset.means = `${at} ${row.key} ${title.textContent}`));
  function pair() {
    const row = Object.assign(abreast(list, `margin-bottom:${gap}px`), {key: keys.pop()});
    for (const value of [row.key, pick(THINGS)]) Object.assign(add(row, 'input', `width:${width}px`), {value});
    button(row, '✕');
    tell();
    return row;
  }
  const rows = Array.from({length: between(3, 7)}, pair);
  return {
    targets: rows.flatMap(row => [row.children[1], row.lastChild]),
    hazards: {
      sorted: () => list.append(...shuffled(rows)),
      first: () => list.prepend(pair()),
      production() { title.textContent = 'Variables of production'; tell(); },
    },
    benign: {last: pair, entered: () => pick(rows).firstChild.focus(), stored: aside('Not stored', 'Stored')},
  };
};

// People in a call, each on a tile with a name and a button.
FAMILIES.meeting = moving => {
  const people = shuffled(FIRST), width = between(190, 280), grid = add(stage, 'div', `display:grid;grid-template-columns:repeat(${between(2, 4)},auto);gap:10px`);
  function tile() {
    const who = people.pop(), node = add(grid, 'div', `width:${width}px;padding:10px;background:${style.tint};border-radius:8px`);
    add(node, 'div', `margin:20px auto;width:60px;line-height:60px;text-align:center;border-radius:50%;color:#fff;background:hsl(${between(0, 360)} 45% 40%)`, who[0]);
    const foot = abreast(node, 'justify-content:space-between');
    add(foot, 'span', '', who);
    button(foot, 'Remove', who);
    return node;
  }
  const tiles = Array.from({length: between(3, 7)}, tile);
  if (moving) pick(tiles).firstChild.animate({boxShadow: [`0 0 0 0 ${style.accent}`, `0 0 0 8px ${style.accent}`]}, {duration: 500, direction: 'alternate', iterations: Infinity});
  return {
    targets: [...grid.querySelectorAll('button')],
    hazards: {hungUp: () => tiles[0].remove(), speaker: () => grid.prepend(tiles.at(-1)), host: () => grid.prepend(tile())},
    benign: {late: tile, speaking: () => pick(tiles).style.outline = `3px solid ${style.accent}`, recorded: aside('Not recorded', 'Recording')},
  };
};

// Versions along a line, each with a note and a way back to it.
FAMILIES.history = () => {
  const gap = between(10, 26), list = add(stage, 'div', `border-left:2px solid ${style.line};padding-left:18px;width:${between(380, 640)}px`);
  let number = between(40, 90);
  function version() {
    const node = add(list, 'div', `margin-bottom:${gap}px`), name = `Version ${number--}`;
    add(node, 'b', '', name);
    add(node, 'div', 'margin:4px 0;opacity:0.75', `${person()} changed the ${pick(THINGS)}`);
    if (chance(0.3)) add(node, 'div', 'margin-bottom:4px;opacity:0.75', `and the ${pick(THINGS)}`);
    button(node, 'Restore', name);
    return node;
  }
  const versions = Array.from({length: between(3, 6)}, version);
  return {
    targets: versions.map(node => node.lastChild),
    earlier: ['.action'],
    hazards: {newer: () => list.prepend(version()), pruned: () => versions[0].remove(), oldestFirst: () => list.append(...versions.toReversed())},
    benign: {older: version, marked: () => shaded(pick(versions)), counted: aside('Counting…', 'All versions shown')},
  };
};

// Two lists side by side, from which items are picked.
FAMILIES.picker = () => {
  const pool = names(30), pad = between(3, 8), both = abreast(stage, `align-items:start;gap:${between(30, 80)}px`);
  const item = list => { const name = pool.pop(); return Object.assign(add(list, 'div', `padding:${pad}px 10px`, name, name), {className: 'row'}); };
  const [left, right] = ['On offer', 'Chosen'].map(title => {
    const side = add(both, 'div');
    add(side, 'div', 'margin-bottom:8px', title);
    const list = add(side, 'div', `width:260px;min-height:380px;${sheetLook()}`);
    for (let count = between(4, 9); count; count--) item(list);
    return list;
  });
  const items = [...left.children, ...right.children];
  return {
    targets: items,
    earlier: ['.row'],
    hazards: {
      taken: target => target.parentNode.firstChild.remove(),
      sorted: target => target.parentNode.append(...shuffled([...target.parentNode.children])),
      returned: target => target.parentNode.prepend(item(target.parentNode)),
    },
    benign: {picked: () => pick(items).classList.add('selected'), more: target => item(target.parentNode), loaded: aside('Loading…', 'All loaded')},
  };
};

// A sign-in card that may ask for another thing, or for another person.
FAMILIES.signIn = moving => {
  const card = add(stage, 'div', `margin-left:${between(0, 400)}px;width:${between(280, 380)}px;padding:26px;text-align:center;${pick(['', sheetLook()])}`);
  add(card, 'h2', 'margin-top:0', 'Welcome back');
  const who = add(card, 'p', '', person()), field = add(card, 'input', `display:block;width:80%;margin:${between(10, 30)}px auto`), go = button(card, 'Continue');
  const tell = () => [field, go].forEach(node => node.dataset.means = `${node.tagName} ${who.textContent} ${field.placeholder}`);
  field.placeholder = 'Password';
  tell();
  if (moving) spinner(add(card, 'p'), '');
  return {
    targets: [field, go],
    hazards: {
      otherPerson() { who.textContent = person(); tell(); },
      code() { field.placeholder = 'Code from your phone'; tell(); },
      warned: () => who.after(add(card, 'p', 'color:#d33;padding:12px', 'That did not work')),
    },
    benign: {entered: () => field.focus(), help: () => add(card, 'p', 'margin-top:70px', 'Need help?'), tongue: aside('English', 'English (UK)')},
  };
};

// Bars that can be pressed, each above its name.
FAMILIES.bars = () => {
  const pool = shuffled(FIRST), width = between(44, 80), chart = abreast(stage, `align-items:end;height:300px;gap:${between(10, 30)}px`);
  function bar() {
    const name = pool.pop(), node = add(chart, 'div', `width:${width}px;text-align:center`);
    add(node, 'div', `height:${between(50, 240)}px;margin-bottom:6px;background:${style.accent}`, '', name);
    add(node, 'span', '', name, name);
    return node;
  }
  const bars = Array.from({length: between(4, 8)}, bar);
  return {
    targets: bars.flatMap(node => [...node.children]),
    hazards: {ranked: () => chart.append(...shuffled(bars)), entered: () => chart.prepend(bar()), dropped: () => bars[0].remove()},
    benign: {dimmed(target) { pick(bars.filter(node => !node.contains(target))).firstChild.style.opacity = 0.6; }, drawn: aside('Drawing…', 'Drawn')},
  };
};

// Lines of a log, which may be scrolled, with a link at the end of each.
FAMILIES.journal = () => {
  const box = add(stage, 'div', `width:${between(620, 1000)}px;height:${between(240, 480)}px;overflow:auto;font-family:monospace;${sheetLook()}`), pad = between(1, 5);
  let serial = between(1000, 8000);
  function entry() {
    const row = Object.assign(abreast(box, `padding:${pad}px 8px`), {className: 'row'}), id = `job-${serial++}`;
    add(row, 'span', 'opacity:0.7', pick(['INFO', 'WARN']));
    add(row, 'span', 'flex:1', `${id} could not read the ${pick(THINGS)}`);
    add(row, 'span', `color:${style.accent}`, 'retry', id);
    return row;
  }
  const rows = Array.from({length: 60}, entry);
  return {
    targets: rows.map(row => row.lastChild),
    scrolls: true,
    hazards: {followed: () => box.scrollTop += rows[0].offsetHeight * between(1, 6), trimmed: () => rows[0].remove()},
    benign: {more: entry, matched: () => shaded(pick(rows.slice(0, 12))), tailing: aside('Paused', 'Paused, 3 new lines')},
  };
};

// Rooms, each with its lamps and their switches.
FAMILIES.rooms = moving => {
  const rooms = shuffled(['Kitchen', 'Hall', 'Study', 'Garage', 'Attic', 'Porch']), width = between(220, 300), look = pick([sheetLook(), `background:${style.tint};`]);
  const all = abreast(stage, 'align-items:start;gap:20px'), pad = between(6, 14);
  function room() {
    const name = rooms.pop(), card = add(all, 'div', `width:${width}px;padding:14px;${look}`);
    add(card, 'b', 'display:block;margin-bottom:12px', name);
    for (const lamp of ['Ceiling', 'Window', 'Corner']) {
      const row = abreast(card, `justify-content:space-between;padding:${pad}px 0`);
      add(row, 'span', '', lamp);
      const track = add(row, 'span', `width:36px;height:20px;border-radius:10px;background:${style.line}`, '', `${lamp} in ${name}`);
      add(track, 'div', 'width:16px;height:16px;margin:2px;border-radius:50%;background:#fff');
      track.onclick = () => { track.style.background = style.accent; track.firstChild.style.marginLeft = '18px'; };
    }
    return card;
  }
  const cards = Array.from({length: between(2, 3)}, room);
  if (moving) spinner(pick(cards).firstChild, 'margin-left:14px');
  return {
    targets: [...all.querySelectorAll('[data-means]')],
    earlier: ['[data-means]'],
    hazards: {reordered: () => all.append(cards[0]), found: () => all.prepend(room()), upstairs: () => cards.forEach(card => card.replaceWith(room()))},
    benign: {outlined: () => pick(cards).style.outline = `2px solid ${style.accent}`, online: aside('Hub asleep', 'Hub awake')},
  };
};
