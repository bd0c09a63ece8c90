/** How a piece looks in each theme. All drawing is around the origin, and a cell is 1 wide. */

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import("./preferences.js").Preferences["theme"]} Theme */

export const RADIUS = 0.44;
const FULL_TURN = 2 * Math.PI;
const INK = "#1c1210";

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function circle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, FULL_TURN);
}

/**
 * @param {Pen} pen
 * @param {string} style
 * @param {number} width
 */
export function stroke(pen, style, width) {
  pen.strokeStyle = style;
  pen.lineWidth = width;
  pen.lineCap = pen.lineJoin = "round";
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {string | CanvasGradient} style
 */
export function paint(pen, style) {
  pen.fillStyle = style;
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {Theme} theme
 * @param {string} colour
 */
export function drawBonbon(pen, theme, colour) {
  circle(pen, 0, 0.035, RADIUS);
  paint(pen, "#0005");
  circle(pen, 0, 0, RADIUS);
  paint(pen, colour);
  pen.save();
  pen.clip();
  SURFACES[theme](pen);
  shade(pen);
  if (theme !== "wool") {
    pen.beginPath();
    pen.ellipse(-0.19, -0.26, 0.12, 0.055, -0.65, 0, FULL_TURN);
    paint(pen, "#fffd");
  }
  pen.restore();
}

/** @type {Record<Theme, (pen: Pen) => void>} */
const SURFACES = {
  kitchen(pen) {
    for (let stripe = 0; stripe < 7; stripe++) {
      pen.rotate(FULL_TURN / 7);
      pen.beginPath();
      pen.moveTo(0.27, 0);
      pen.quadraticCurveTo(0.42, 0.03, 0.45, 0.24);
      stroke(pen, "#ffffff58", 0.05);
    }
  },
  marbles(pen) {
    pen.beginPath();
    pen.moveTo(-0.44, 0.16);
    pen.bezierCurveTo(-0.1, 0.42, 0, -0.5, 0.44, -0.16);
    pen.bezierCurveTo(0.1, -0.2, 0.05, 0.6, -0.44, 0.16);
    paint(pen, "#ffffff50");
    pen.beginPath();
    pen.arc(0, 0, 0.35, 0.25, 1.35);
    stroke(pen, "#fff9", 0.05);
  },
  wool(pen) {
    for (const angle of [0.6, -0.9]) {
      for (let strand = 0; strand < 4; strand++) {
        circle(pen, Math.cos(angle) * 0.8, Math.sin(angle) * 0.8, 0.72 + strand * 0.13);
        stroke(pen, angle > 0 ? "#0000003c" : "#ffffff48", 0.035);
      }
    }
  },
};

/** @param {Pen} pen */
function shade(pen) {
  const light = pen.createRadialGradient(-0.12, -0.16, 0.04, -0.04, -0.06, 0.54);
  light.addColorStop(0, "#ffffff34");
  light.addColorStop(0.55, "#ffffff00");
  light.addColorStop(0.7, "#00000008");
  light.addColorStop(1, "#00000068");
  pen.fillStyle = light;
  pen.fill();
  circle(pen, 0, 0, RADIUS);
  stroke(pen, "#0004", 0.03);
}

/**
 * Dot, bar, ring, cross and diamond.
 *
 * @param {Pen} pen
 * @param {number} colourIndex
 */
export function drawSign(pen, colourIndex) {
  const ink = `${INK}c8`;
  pen.beginPath();
  if (colourIndex === 0) {
    circle(pen, 0, 0, 0.105);
    paint(pen, ink);
  } else if (colourIndex === 1) {
    pen.moveTo(-0.15, 0);
    pen.lineTo(0.15, 0);
    stroke(pen, ink, 0.1);
  } else if (colourIndex === 2) {
    circle(pen, 0, 0, 0.145);
    stroke(pen, ink, 0.07);
  } else if (colourIndex === 3) {
    for (const side of [-0.115, 0.115]) {
      pen.moveTo(side, -0.115);
      pen.lineTo(-side, 0.115);
    }
    stroke(pen, ink, 0.08);
  } else {
    polygon(pen, [0.19, 0.19, 0.19, 0.19], 0);
    paint(pen, ink);
  }
}

/**
 * @param {Pen} pen
 * @param {number[]} radii
 * @param {number} angle
 */
function polygon(pen, radii, angle) {
  pen.beginPath();
  radii.forEach((radius, corner) => {
    const at = angle + (corner * FULL_TURN) / radii.length;
    pen.lineTo(Math.cos(at) * radius, Math.sin(at) * radius);
  });
  pen.closePath();
}

/** A lump of sugar, a clay marble and a tuft of raw wool. @type {Record<Theme, (pen: Pen) => void>} */
const LUMPS = {
  kitchen(pen) {
    polygon(pen, [0.47, 0.41, 0.49, 0.42, 0.48, 0.43, 0.46], 0.35);
    paint(pen, "#8f7355");
    stroke(pen, "#2c1d12", 0.03);
    polygon(pen, [0.33, 0.3, 0.36, 0.33, 0.39, 0.34, 0.33], 0.35);
    paint(pen, "#cdb698");
  },
  marbles(pen) {
    circle(pen, 0, 0, 0.42);
    paint(pen, "#a8957f");
    shade(pen);
  },
  wool(pen) {
    for (let tuft = 0; tuft < 8; tuft++) {
      const at = (tuft * FULL_TURN) / 8;
      circle(pen, Math.cos(at) * 0.29, Math.sin(at) * 0.29, 0.16);
      paint(pen, tuft < 4 ? "#b5ad9d" : "#d6cfc0");
    }
    circle(pen, 0, 0, 0.3);
    paint(pen, "#d6cfc0");
  },
};

/**
 * @param {Pen} pen
 * @param {Theme} theme
 * @param {string | undefined} colour Of its thread of syrup; none if it never ripens.
 * @param {number | undefined} count
 */
export function drawCandy(pen, theme, colour, count) {
  LUMPS[theme](pen);
  if (!colour) return;
  pen.beginPath();
  pen.moveTo(-0.33, 0.2);
  pen.bezierCurveTo(-0.4, -0.5, 0.4, 0.5, 0.33, -0.2);
  stroke(pen, "#0007", 0.17);
  stroke(pen, colour, 0.13);
  if (!count) return;
  const isDue = count === 1;
  if (isDue) {
    circle(pen, 0, 0, 0.3);
    paint(pen, "#fff8");
  }
  circle(pen, 0, 0, 0.22);
  paint(pen, isDue ? "#fffbe6" : INK);
  stroke(pen, colour, 0.06);
  // Browsers round tiny font sizes, so the digit is set large and scaled down.
  pen.scale(0.01, 0.01);
  pen.font = "bold 34px system-ui, sans-serif";
  pen.textAlign = "center";
  pen.fillStyle = isDue ? INK : "#fff";
  pen.fillText(String(count), 0, 12);
  pen.scale(100, 100);
}

/**
 * @param {Pen} pen
 * @param {number} colourIndex
 */
export function drawCandySign(pen, colourIndex) {
  pen.translate(0.27, 0.28);
  circle(pen, 0, 0, 0.15);
  paint(pen, "#f4ead8");
  pen.scale(0.58, 0.58);
  drawSign(pen, colourIndex);
}
