// Members, tickets, invoices and other pages of web products. page.js says what a family is.

const CLIENTS = 'Alder Beacon Cobalt Delta Ember Fjord Granite Harbour Indigo Juniper Kestrel Lumen Maple Nimbus Orchid Pioneer'.split(' ');
const CHORES = ['Fix', 'Review', 'Update', 'Translate', 'Test'].flatMap(verb =>
  ['the login page', 'the price list', 'export to CSV', 'the welcome email', 'search filters', 'the help centre'].map(what => `${verb} ${what}`));

const cardLook = () => `background:${style.paper};border:1px solid ${style.line};border-radius:${pick([0, 4, 8])}px;`;
const flexRow = (parent, css = '') => add(parent, 'div', `display:flex;align-items:center;gap:0.9em;${css}`);
const muted = (parent, text, css = '') => add(parent, 'div', `opacity:0.65;font-size:90%;${css}`, text);
const pill = (parent, text) => add(parent, 'span', `padding:1px 8px;border-radius:10px;font-size:85%;background:${style.tint}`, text);
const staff = () => shuffled(FIRST).map(first => `${first} ${pick(LAST)}`);
const pageOfWidth = (least, most) => add(stage, 'div', `width:min(${between(least, most)}em, 100vw - 260px)`);
const meaningful = parent => [...parent.querySelectorAll('[data-means]')];
const flipOrder = parent => parent.append(...[...parent.children].reverse());
const notAt = (parent, target) => [...parent.children].filter(node => !node.contains(target));

function ruledRow(parent, pad) {
  return Object.assign(flexRow(parent, `padding:${pad}px 12px;border-bottom:1px solid ${style.line}`), {className: 'row'});
}

function tickBox(parent, means) {
  return Object.assign(add(parent, 'input', `accent-color:${style.accent}`, '', means), {type: 'checkbox'});
}

function emblem(parent, name, css) {
  return add(parent, 'div', `flex:none;display:grid;place-items:center;color:#fff;background:hsl(${between(0, 359)} 45% 42%);${css}`, name[0]);
}

function titleBar(parent, title) {
  const bar = flexRow(parent, `margin-bottom:${between(10, 26)}px`);
  add(bar, 'b', 'flex:1;font-size:145%', title);
  return bar;
}

// Returns a function that underlines the tab with a given label.
function tabStrip(parent, labels) {
  const strip = flexRow(parent, `gap:1.8em;margin-bottom:${between(6, 20)}px;border-bottom:1px solid ${style.line}`);
  const tabs = labels.map(label => add(strip, 'div', 'padding:8px 2px;border-bottom:3px solid', label, `tab ${label}`));
  const open = label => tabs.forEach(tab => tab.style.borderColor = tab.textContent === label ? style.accent : 'transparent');
  open(labels[0]);
  return open;
}

function snackbar(text) {
  return () => add(document.body, 'div', 'position:fixed;left:40%;bottom:24px;padding:12px 24px;border-radius:4px;background:#383838;color:#fff', text, 'snackbar');
}

function alertAbove(node, text) {
  return () => node.before(add(stage, 'div', `padding:${between(8, 16)}px;margin-bottom:12px;background:#fff3cd;color:#664d03`, text));
}

// A team's members, each with a role and a way to remove them.
FAMILIES.members = moving => {
  const page = pageOfWidth(44, 76), people = staff(), pad = between(4, 14), bar = titleBar(page, 'Members');
  add(bar, 'input', 'width:12em').placeholder = 'Find a member';
  button(bar, 'Invite', 'invite');
  const list = add(page, 'div', cardLook());
  function member() {
    const row = ruledRow(list, pad), name = people.pop();
    emblem(row, name, 'width:2.3em;height:2.3em;border-radius:50%');
    const who = add(row, 'div', 'flex:1');
    add(who, 'div', '', name);
    muted(who, `${name.split(' ')[0].toLowerCase()}@team.example`);
    row.seen = muted(row, `Seen ${between(2, 8)} min ago`, 'width:12em');
    const role = add(row, 'div', `width:6em;padding:4px 8px;border:1px solid ${style.line}`, `${pick(['Admin', 'Editor', 'Viewer'])} ▾`, `role of ${name}`);
    role.tabIndex = 0;
    button(row, 'Remove', `remove ${name}`);
    return row;
  }
  const shown = Array.from({length: between(3, 8)}, member);
  if (moving) spinner(bar, '');
  return {
    targets: meaningful(page),
    hazards: {
      joined: () => list.prepend(member()),
      left: () => shown[0].remove(),
      sorted: () => flipOrder(list),
      warned: alertAbove(list, 'Your plan has one seat left.'),
    },
    benign: {
      aged: () => shown.forEach(row => row.seen.textContent = row.seen.textContent.replace(/\d/, n => Number(n) + 1)),
      online: target => pick(notAt(list, target)).seen.textContent = 'Online',
      accepted: member,
      invited: snackbar('Invitation sent'),
    },
  };
};

// An issue tracker, with tabs over its list.
FAMILIES.tickets = moving => {
  const page = pageOfWidth(46, 84), titles = shuffled(CHORES), pad = between(4, 12), bar = titleBar(page, 'Issues');
  const open = tabStrip(page, ['Open', 'Mine', 'Closed']), list = add(page, 'div');
  let number = between(200, 900);
  function ticket() {
    const row = ruledRow(list, pad), title = titles.pop();
    row.tick = tickBox(row, `tick ${title}`);
    const words = add(row, 'div', 'flex:1');
    row.heading = flexRow(words);
    add(row.heading, 'b', '', title, `open ${title}`);
    muted(words, `#${number -= between(1, 5)} opened by ${pick(FIRST)}`);
    row.comments = muted(row, `${between(2, 8)} comments`);
    if (chance(0.4)) pill(row.heading, pick(['bug', 'design', 'docs']));
    return row;
  }
  const fill = () => Array.from({length: between(4, 9)}, ticket), shown = fill();
  if (moving) clock(muted(bar, 'Synced at '), '');
  return {
    targets: meaningful(list),
    earlier: ['input'],
    hazards: {
      filed() { number += 60; list.prepend(ticket()); },
      bumped: () => list.prepend(shown.at(-1)),
      closed: target => target.closest('.row').remove(),
      tab() { open('Mine'); list.replaceChildren(); fill(); },
    },
    benign: {
      commented: () => pick(shown).comments.textContent = '9 comments',
      labelled: target => pill(pick(notAt(list, target)).heading, 'triaged'),
      ticked: target => pick(notAt(list, target)).tick.checked = true,
      loaded: ticket,
    },
  };
};

// A checkout's saved addresses, beside a summary of the order.
FAMILIES.addresses = moving => {
  const page = pageOfWidth(58, 78), people = staff(), streets = shuffled(CLIENTS), look = `${cardLook()}padding:${between(10, 22)}px`;
  titleBar(page, 'Choose a delivery address');
  const both = flexRow(page, 'align-items:start;gap:2em');
  const grid = add(both, 'div', `flex:1;display:grid;grid-template-columns:1fr 1fr;gap:${between(8, 24)}px`), order = add(both, 'div', `${look};width:14em;line-height:1.9`);
  function address() {
    const card = add(grid, 'div', `${look};line-height:1.5`), name = people.pop();
    add(card, 'b', '', name);
    for (const text of [`${between(1, 90)} ${streets.pop()} Road`, pick(['Leeds', 'Bristol', 'York'])]) add(card, 'div', '', text);
    const actions = flexRow(card, 'margin-top:0.8em');
    for (const label of ['Deliver here', 'Edit']) button(actions, label, `${label} ${name}`);
    return card;
  }
  const cards = Array.from({length: between(2, 5)}, address);
  add(order, 'b', '', 'Your order');
  add(order, 'div', '', `${between(2, 6)} items, £${between(20, 200)}.50`);
  const stock = muted(order, 'Checking stock…');
  if (moving) clock(muted(order, 'Held for '), '');
  return {
    targets: meaningful(grid),
    hazards: {
      added: () => grid.prepend(address()),
      removed: () => cards[0].remove(),
      preferred: () => grid.prepend(cards.at(-1)),
      delayed: alertAbove(both, 'Deliveries may take a day longer this week.'),
    },
    benign: {
      inStock: () => stock.textContent = 'All in stock',
      offer: () => muted(order, 'Returns are free for 30 days'),
      synced: address,
    },
  };
};

// An account's settings: tabs over two columns of fields.
FAMILIES.accountForm = moving => {
  const sections = {
    Profile: ['First name', 'Last name', 'Job title', 'Department', 'Phone', 'Website'],
    Billing: ['Company', 'VAT number', 'Street', 'City', 'Postcode', 'Country'],
    Alerts: ['Alert email', 'Backup email', 'Mobile', 'Pager', 'Quiet from', 'Quiet until'],
  };
  const page = pageOfWidth(36, 60), labels = shuffled(Object.keys(sections)), bar = titleBar(page, 'Account settings'), state = muted(bar, 'Saving…');
  const open = tabStrip(page, labels), grid = add(page, 'div', `display:grid;grid-template-columns:1fr 1fr;gap:${between(8, 26)}px 2em`);
  const foot = flexRow(page, 'margin-top:1.6em'), save = button(foot, 'Save changes');
  function field(label) {
    const cell = add(grid, 'div');
    add(cell, 'div', 'margin-bottom:4px', label);
    add(cell, 'input', 'width:100%;box-sizing:border-box', '', label);
    return cell;
  }
  function show(label) {
    open(label);
    grid.replaceChildren();
    sections[label].forEach(field);
    save.dataset.means = `save ${label}`;
  }
  show(labels[0]);
  if (moving) spinner(bar, '');
  return {
    targets: meaningful(page),
    earlier: ['input'],
    hazards: {
      tab: () => show(labels[1]),
      extra: () => grid.prepend(field('Account number')),
      unverified: alertAbove(grid, 'Please confirm your email address.'),
    },
    benign: {
      saved: () => state.textContent = 'All changes saved',
      focusMoved: () => pick(meaningful(grid)).focus(),
      hint: () => muted(page, 'Changes can take a minute to appear.', 'margin-top:1.5em'),
      copied: snackbar('Link copied'),
    },
  };
};

// A question about one project, over the dimmed list of them all.
FAMILIES.confirmation = moving => {
  const page = pageOfWidth(55, 80), projects = shuffled(CLIENTS), pad = between(6, 14);
  titleBar(page, 'Projects');
  const list = add(page, 'div');
  function project(name) {
    const row = ruledRow(list, pad);
    add(row, 'span', 'flex:1', name);
    return muted(row, 'Building');
  }
  const states = projects.slice(0, between(6, 12)).map(project);
  if (moving) spinner(states[0], 'margin-left:8px');
  const veil = add(stage, 'div', `position:fixed;inset:0;background:${pick(['#0005', '#0009'])}`, '', 'dismiss');
  const box = add(veil, 'div', `${cardLook()}width:${between(26, 36)}em;margin:${between(130, 300)}px auto;padding:${between(16, 28)}px;box-shadow:0 8px 30px #0007`, '', 'dialog');
  const title = add(box, 'b', 'font-size:125%'), text = add(box, 'p'), foot = flexRow(box, 'justify-content:end;margin-top:1.6em');
  const [cancel, confirm] = ['Cancel', 'Confirm'].map(label => button(foot, label));
  function ask(verb, name) {
    title.textContent = `${verb} ${name}?`;
    text.textContent = verb === 'Delete' ? 'Its files will be lost for good.' : 'You can bring it back at any time.';
    for (const node of [cancel, confirm]) node.dataset.means = `${node.textContent} ${title.textContent}`;
  }
  const [verb, otherVerb] = shuffled(['Archive', 'Delete']);
  ask(verb, projects[0]);
  return {
    targets: [cancel, confirm],
    hazards: {
      nextProject: () => ask(verb, projects[1]),
      otherAction: () => ask(otherVerb, projects[0]),
      closed: () => veil.remove(),
      failed: alertAbove(foot, 'That did not work. Try again.'),
    },
    benign: {
      built: () => pick(states.slice(1)).textContent = 'Ready',
      created: () => project(projects.at(-1)),
      focusMoved: () => pick([cancel, confirm]).focus(),
      deployed: snackbar('A build has finished'),
    },
  };
};

// Add-ons on cards, each with the same button.
FAMILIES.marketplace = moving => {
  const page = pageOfWidth(52, 80), makers = shuffled(CLIENTS), look = `${cardLook()}padding:${between(10, 20)}px`, bar = titleBar(page, 'Integrations');
  const blurbs = ['Keep your calendar in step', 'Send alerts to a channel', 'Back up every night', 'Turn emails into tasks'];
  const grid = add(page, 'div', `display:grid;grid-template-columns:repeat(3,minmax(0,1fr));gap:${between(8, 24)}px`);
  function addOn() {
    const card = add(grid, 'div', look), name = `${makers.pop()} ${pick(['Sync', 'Hub', 'Flow'])}`, head = flexRow(card);
    card.logo = emblem(head, name, 'width:2.6em;height:2.6em;border-radius:8px');
    add(head, 'b', '', name, `about ${name}`);
    muted(card, pick(blurbs), 'height:2.6em;margin-top:0.8em');
    const foot = flexRow(card, 'justify-content:space-between');
    card.users = muted(foot, `${between(11, 98)}k users`);
    card.action = button(foot, 'Install', `install ${name}`);
    return card;
  }
  const cards = Array.from({length: between(4, 8)}, addOn);
  function install(card) {
    card.action.textContent = 'Remove';
    card.action.dataset.means += ' undone';
  }
  if (moving) spinner(bar, '');
  return {
    targets: meaningful(grid),
    earlier: ['.action'],
    hazards: {
      featured: () => grid.prepend(addOn()),
      ranked: () => grid.append(...shuffled(cards)),
      searched: () => grid.replaceChildren(...cards.filter((_, index) => index % 2)),
      installed: target => install(cards.find(card => card.contains(target))),
    },
    benign: {
      otherInstalled: target => install(pick(notAt(grid, target))),
      counted: target => pick(notAt(grid, target)).users.textContent = '99k users',
      loaded: addOn,
    },
  };
};

// Invoices that scroll under their column headings.
FAMILIES.invoices = moving => {
  const page = pageOfWidth(50, 90), pad = between(3, 12), striped = chance(0.4), bar = titleBar(page, 'Invoices');
  const owed = muted(bar, 'Adding up…'), pane = add(page, 'div', `${cardLook()}height:${between(300, 520)}px;overflow:auto`);
  const cells = (row, texts) => texts.map(text => add(row, 'span', 'flex:1', text));
  const head = flexRow(pane, `position:sticky;top:0;z-index:1;padding:8px 12px;font-weight:bold;background:${style.paper};border-bottom:2px solid ${style.line}`);
  cells(head, ['Number', 'Client', 'Due', 'Amount', 'Status', '']);
  const list = add(pane, 'div');
  let number = between(1000, 8000);
  function invoice() {
    const row = ruledRow(list, pad), id = `INV-${number++}`;
    const [link, , , , status, actions] = cells(row, ['', `${pick(CLIENTS)} Ltd`, `${between(1, 28)} May`, `€${between(40, 4000)}.00`, '', '']);
    add(link, 'span', `color:${style.accent}`, id, `open ${id}`);
    row.status = pill(status, pick(['Sent', 'Overdue']));
    button(actions, 'Remind', `remind ${id}`);
    if (striped && number % 2) row.style.background = style.tint;
    return row;
  }
  Array.from({length: 40}, invoice);
  if (moving) spinner(bar, '');
  return {
    targets: meaningful(list).filter(node => node.getBoundingClientRect().bottom < pane.getBoundingClientRect().bottom),
    scrolls: true,
    hazards: {
      scrolled: () => pane.scrollTop += between(30, 260),
      sorted: () => flipOrder(list),
      issued: () => list.prepend(invoice()),
      nextPage() { list.replaceChildren(); Array.from({length: 40}, invoice); },
    },
    benign: {
      summed: () => owed.textContent = `€${between(20, 90)},400 outstanding`,
      otherPaid: target => pick(notAt(list, target).slice(0, 6)).status.textContent = 'Paid',
      loaded: () => Array.from({length: 20}, invoice),
      exported: snackbar('Your export is ready'),
    },
  };
};

// A drawer about one deal, beside the list that it was opened from.
FAMILIES.dealDrawer = moving => {
  const page = pageOfWidth(56, 80), clients = shuffled(CLIENTS), pad = between(6, 14), both = flexRow(page, 'align-items:start;gap:0');
  const side = add(both, 'div', 'flex:1');
  titleBar(side, 'Deals');
  const list = add(side, 'div'), drawer = add(both, 'div', `${cardLook()}width:${between(22, 30)}em;padding:${between(14, 26)}px;box-shadow:-4px 0 14px #0003`);
  function deal() {
    const row = ruledRow(list, pad);
    row.client = `${clients.pop()} Ltd`;
    row.worth = `$${between(2, 90)},000`;
    add(row, 'span', 'flex:1', row.client);
    row.step = pill(row, 'Proposal');
    return row;
  }
  const deals = Array.from({length: between(5, 10)}, deal), title = titleBar(drawer, '').firstChild;
  const [worth, owner] = ['Value', 'Owner'].map(label => {
    const row = flexRow(drawer, `margin-bottom:${pad}px`);
    muted(row, label, 'width:6em');
    return add(row, 'span');
  });
  const note = Object.assign(add(drawer, 'input', 'width:100%;box-sizing:border-box'), {placeholder: 'Add a note'}), foot = flexRow(drawer, 'margin:1.2em 0');
  const controls = [note, button(foot, 'Mark won'), button(foot, 'Mark lost')], activity = muted(drawer, 'Loading activity…');
  function show(row) {
    deals.forEach(one => one.style.background = one === row ? style.tint : '');
    [title.textContent, worth.textContent, owner.textContent] = [row.client, row.worth, pick(FIRST)];
    controls.forEach(node => node.dataset.means = `${node.textContent} ${row.client}`);
  }
  const [opened, ...rest] = shuffled(deals);
  show(opened);
  if (moving) spinner(activity, 'margin-left:8px');
  return {
    targets: controls,
    earlier: ['input'],
    hazards: {
      otherDeal: () => show(rest[0]),
      closed: () => drawer.remove(),
      edited: alertAbove(note, 'Someone else is editing this deal.'),
    },
    benign: {
      activity: () => activity.textContent = 'Last call: two days ago',
      otherMoved: () => pick(rest).step.textContent = 'Contract',
      newDeal: () => list.prepend(deal()),
    },
  };
};

// Things to do, under a field that adds one.
FAMILIES.todos = moving => {
  const page = pageOfWidth(32, 56), chores = shuffled(CHORES), pad = between(3, 13), bar = titleBar(page, 'This week'), state = muted(bar, 'Syncing…');
  add(page, 'input', 'width:100%;box-sizing:border-box;margin-bottom:10px', '', 'new task').placeholder = 'Add a task';
  const list = add(page, 'div');
  function task() {
    const row = ruledRow(list, pad), chore = chores.pop();
    row.tick = tickBox(row, `finish ${chore}`);
    row.words = add(row, 'span', 'flex:1', chore);
    row.due = muted(row, pick(['Tue', 'Wed', 'Fri']));
    add(row, 'span', 'padding:0 6px', '⋯', `menu of ${chore}`);
    return row;
  }
  const tasks = Array.from({length: between(4, 11)}, task);
  function finish(row) {
    row.tick.checked = true;
    row.tick.dataset.means += ' undone';
    row.words.style.cssText += 'text-decoration:line-through;opacity:0.5';
  }
  if (moving) spinner(bar, '');
  return {
    targets: meaningful(page),
    hazards: {
      assigned: () => list.prepend(task()),
      sank() { finish(tasks[0]); list.append(tasks[0]); },
      alreadyDone: target => finish(target.closest('.row') ?? tasks[0]),
      sorted: () => list.append(...shuffled(tasks)),
    },
    benign: {
      otherDone: target => finish(pick(notAt(list, target))),
      otherDue: target => pick(notAt(list, target)).due.textContent = 'Today',
      synced: () => state.textContent = 'Up to date',
      appended: task,
    },
  };
};

// A blog's drafts, with pictures, in a pane that scrolls.
FAMILIES.drafts = moving => {
  const topics = ['gardens', 'night trains', 'sourdough', 'old maps', 'rivers', 'bicycles'];
  const titles = shuffled(['A guide to', 'Ten notes on', 'In praise of', 'The cost of'].flatMap(start => topics.map(topic => `${start} ${topic}`)));
  const page = pageOfWidth(46, 70), pad = between(6, 16), side = between(44, 90), bar = titleBar(page, 'Posts');
  const open = tabStrip(page, ['Drafts', 'In review', 'Published']), list = add(page, 'div', `height:${between(340, 520)}px;overflow:auto`);
  function post() {
    const row = ruledRow(list, pad), title = titles.pop(), picture = add(row, 'div', `width:${side * 1.5}px;height:${side}px;background:${style.line}`);
    const paint = `linear-gradient(${between(0, 180)}deg, hsl(${between(0, 359)} 50% 60%), hsl(${between(0, 359)} 45% 30%))`, words = add(row, 'div', 'flex:1');
    row.load = () => picture.style.background = paint;
    if (chance(0.7)) row.load();
    add(words, 'b', '', title, `read ${title}`);
    row.byline = muted(words, `${pick(FIRST)}, ${between(2, 8)} min ago`, 'margin-top:4px');
    for (const label of ['Edit', 'Publish']) button(row, label, `${label} ${title}`);
    return row;
  }
  const fill = () => Array.from({length: 11}, post), posts = fill();
  if (moving) spinner(bar, '');
  return {
    targets: meaningful(list).filter(node => node.getBoundingClientRect().bottom < list.getBoundingClientRect().bottom),
    scrolls: true,
    hazards: {
      scrolled: () => list.scrollTop += between(40, 240),
      written: () => list.prepend(post()),
      published: () => posts[0].remove(),
      tab() { open('In review'); list.replaceChildren(); fill(); },
    },
    benign: {
      pictures: () => posts.forEach(row => row.load()),
      aged: () => posts.forEach(row => row.byline.textContent = row.byline.textContent.replace(/\d/, n => Number(n) + 1)),
      older: post,
      saved: snackbar('Draft saved'),
    },
  };
};
