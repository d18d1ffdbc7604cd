# Words that tell what a report is about. A checkpoint records which topics its training findings had, and
# refuses findings that have more words of other topics. Words match in any case, whole or as part of a
# hyphenated word, and `*` stands for any ending. List only words that belong to one topic: "effusion" and
# "fracture" belong to none. This list is model-written.
chest: >-
  chest thorax thoracic intrathoracic hemithora* lung* midlung* pulmonary cardiopulmonary pleura* pneumothora*
  hydropneumothora* hemothora* haemothora* pneumomediastinum pneumoperitoneum heart cardiac cardiomegaly
  cardiomediastin* cardiothoracic ctr retrocardiac mediastin* hilar hila perihilar infrahilar suprahilar
  costophrenic cardiophrenic diaphragm* hemidiaphragm* subdiaphragm* bibasilar bibasal lingula* airspace alveolar
  atelecta* consolidation* pneumoni* emphysema* copd chf hyperinfla* hyperexpan* interstitial kerley bronch*
  peribronch* trachea* tracheostomy carina endotracheal ett nasogastric orogastric ng ngt enteric picc svc
  cavoatrial swan pacemaker pacer icd aicd sternotomy sternum sternal retrosternal rib ribs clavic* cxr
  thymus thymic dextrocardia miliary pneumatocele* pericard* azygos fissure* lobar multilobar lobectomy ecmo impella
  iabp lvad cabg cvc cvl dobhoff extubat* intubat* inspirat* expirat* aerat* cavitat* bulla* bullous granuloma*
abdomen: >-
  abdomen liver hepat* intrahepatic gallbladder gallstone* cholelithiasis cholecystitis biliary pancrea* spleen
  splen* adrenal* kidney* renal nephr* hydronephrosis perinephric ureter* bowel colon colonic sigmoid cecum ileum
  ileus appendix appendic* diverticul* mesenter* ascites retroperiton* psoas stool fecal rectum duoden*
pelvis: >-
  pelvis pelvic bladder prostat* uterus uterine endometri* myometri* ovar* adnex* cervix testi* scrot* epididym*
  fetal fetus gestation* intrauterine placenta* amniotic
head: >-
  brain cerebr* cerebell* intracranial ventricles sulci cisterns infarct* subdural subarachnoid periventricular
  calvari* skull orbit* globes sinuses sinusitis paranasal maxill* mandib* ethmoid sphenoid mastoid* nasal pituitary
  sella parietal occipital temporal gray brainstem pons
neck: thyroid parotid submandibular carotid* laryn* pharyn* nasopharyn* oropharyn* epiglott* tonsil* isthmus
spine: >-
  cervical lumbar lumbosacral sacr* thecal foramen foramina* neuroforamin* conus cauda cord canal bulge bulging protrusion
  annular facet* spondylolisthesis odontoid dens prevertebral lordosis l2 l3 l4 l5 s1 c1 c2 c3 c4 c5
limb: >-
  knee* menisc* cruciate ligament* acl pcl patell* suprapatellar tibia* fibula* femur femoral hip hips acetabul*
  ankle* malleol* mortise talus talar calcane* foot toe* metatars* tarsal plantar achilles wrist* hand finger* thumb
  phalan* metacarp* carpal scaphoid radius ulna* elbow* olecranon forearm tendon* tendin* rotator supraspinatus
  labrum labral glenoid glenohumeral cartilage chondr* marrow burs* dislocation joint popliteal saphenous
breast: mammo* fibroglandular microcalcification* rads birads retroareolar subareolar architectural breast breasts
heart tests: ejection systolic diastolic regurgitation ekg ecg treadmill myocardial hypokine* perfusion
other modalities: >-
  mri signal hyperinten* hypointen* flair gadolinium enhanc* hounsfield hypodens* hyperdens* hypoattenuat*
  echogenic* echotexture hypoechoic hyperechoic anechoic doppler sonograph* uptake radiotracer fdg suv
