/** The chime of a hold or an alert, and the buzz of a key that was not taken. */
let audio;

function play(...pitches) {
  audio ??= new AudioContext();
  audio.resume();
  pitches.forEach((frequency, position) => {
    const start = audio.currentTime + position * 0.16;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  });
}

export const chime = () => play(880, 660);
export const buzz = () => play(196);
