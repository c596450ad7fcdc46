// The runs' first frames: one alone, or two as a wipe or as their difference.

/** A pixel has changed if a channel differs by more than this, as for `profile compare`. */
const CHANGED_THRESHOLD = 8;
/** The difference is brightened by this factor, since most are small. */
const DIFFERENCE_GAIN = 6;

/** The pixels of A's picture and of B's, which is scaled to the same size. @type {ImageData[]} */
let pictures = [];

async function loadPictures() {
  const runs = state.runs;
  const images = [];
  for (const { picture } of runs) {
    if (picture === null) break;
    const image = new Image();
    image.src = report.pictures[picture];
    await image.decode();
    images.push(image);
  }
  // Other runs may have been chosen meanwhile.
  if (runs !== state.runs) return;
  const canvas = byId('picture');
  canvas.hidden = images.length === 0;
  [canvas.width, canvas.height] = [images[0]?.width ?? 1, images[0]?.height ?? 1];
  const context = canvas.getContext('2d', { willReadFrequently: true });
  pictures = images.map((image) => {
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    return context.getImageData(0, 0, canvas.width, canvas.height);
  });
  byId('picture-controls').hidden = pictures.length < 2;
  if (pictures.length === 2) byId('changed').textContent = `${difference().percent.toFixed(2)}% of the pixels changed`;
  drawPictures();
}

/** @returns {{image: ImageData, percent: number}} */
function difference() {
  const [a, b] = pictures;
  const image = new ImageData(a.width, a.height);
  let changed = 0;
  for (let pixel = 0; pixel < a.data.length; pixel += 4) {
    let greatest = 0;
    for (let index = pixel; index < pixel + 3; index++) {
      const distance = Math.abs(a.data[index] - b.data[index]);
      greatest = Math.max(greatest, distance);
      image.data[index] = distance * DIFFERENCE_GAIN;
    }
    image.data[pixel + 3] = 255;
    if (greatest > CHANGED_THRESHOLD) changed++;
  }
  return { image, percent: (100 * changed) / (a.width * a.height) };
}

function drawPictures() {
  const [a, b] = pictures;
  if (!a) return;
  const context = byId('picture').getContext('2d');
  if (b && byId('show-difference').checked) return context.putImageData(difference().image, 0, 0);
  context.putImageData(a, 0, 0);
  if (!b) return;
  const divider = Math.round((a.width * byId('wipe').valueAsNumber) / 100);
  context.putImageData(b, 0, 0, divider, 0, a.width - divider, a.height);
  context.fillStyle = COLORS.frame;
  context.fillRect(divider - 1, 0, Math.ceil(a.width / 800), a.height);
}

/** Dragging over the picture moves the wipe. @param {PointerEvent} event */
function dragWipe(event) {
  if (event.buttons !== 1) return;
  byId('wipe').value = (100 * event.offsetX) / byId('picture').clientWidth;
  drawPictures();
}
